! BatchLAS for Fortran 2018: the C interface, with views of Fortran arrays and with Fortran strings.
module batchlas
    use, intrinsic :: iso_c_binding, only: &
        c_char, c_double, c_double_complex, c_f_pointer, c_float, c_float_complex, c_int, &
        c_int32_t, c_int64_t, c_intptr_t, c_loc, c_null_char, c_null_ptr, c_ptr, c_size_t
    use batchlas_c
    implicit none
    ! gfortran 12 fails on c_associated where it gets c_loc through another module.
    private :: c_char, c_double, c_double_complex, c_f_pointer, c_float, c_float_complex, c_int, &
        c_int32_t, c_int64_t, c_intptr_t, c_loc, c_null_char, c_null_ptr, c_ptr, c_size_t
    private :: matrices_f32, matrices_f64, matrices_c64, matrices_c128, matrices_i32, matrices_at
    private :: vectors_f32, vectors_f64, vectors_c64, vectors_c128, vectors_i32, vectors_at
    private :: matrix_f32, matrix_f64, matrix_c64, matrix_c128, matrix_i32
    private :: numbers_f32, numbers_f64, numbers_c64, numbers_c128, numbers_i32
    private :: span_f32, span_f64, span_c64, span_c128, span_i32
    private :: span_in, matrices_in, first_row, string_at

    ! A view of a(rows, cols, batch), or of any section of it that runs forwards and has adjacent rows. Nothing is
    ! copied, so the array needs the attribute TARGET or POINTER. a(rows, cols) is a batch of one.
    !
    ! Or, from (address, type, rows, cols, batch [, ld] [, stride]), a view of memory such as the GPU's.
    interface batchlas_view_of
        module procedure matrices_f32, matrices_f64, matrices_c64, matrices_c128, matrices_i32, matrices_at
        module procedure matrix_f32, matrix_f64, matrix_c64, matrix_c128, matrix_i32
    end interface

    ! The same for x(size, batch), or from (address, type, size, batch [, inc] [, stride]).
    !
    ! x(batch), such as an info, is one entry for each item. For a single vector, add batch=1.
    interface batchlas_vector_view_of
        module procedure vectors_f32, vectors_f64, vectors_c64, vectors_c128, vectors_i32, vectors_at
        module procedure numbers_f32, numbers_f64, numbers_c64, numbers_c128, numbers_i32
    end interface

    ! A span of x(:), whose entries must be adjacent: sizes, lds, or the entries that offsets count.
    interface batchlas_span_of
        module procedure span_f32, span_f64, span_c64, span_c128, span_i32
    end interface

contains

    function batchlas_last_error() result(text)
        character(:), allocatable :: text
        text = string_at(batchlas_last_error_c())
    end function

    function batchlas_status_name(status) result(text)
        integer(c_int), intent(in) :: status
        character(:), allocatable :: text
        text = string_at(batchlas_status_name_c(status))
    end function

    function batchlas_queue_last_route(queue) result(text)
        type(c_ptr), intent(in) :: queue
        character(:), allocatable :: text
        text = string_at(batchlas_queue_last_route_c(queue))
    end function

    function batchlas_version() result(text)
        character(:), allocatable :: text
        text = string_at(batchlas_version_c())
    end function

    ! A path's trailing blanks are ignored, as by OPEN.
    type(batchlas_matrix) function batchlas_matrix_read(queue, path, options) result(matrix)
        type(c_ptr), intent(in) :: queue
        character(*), intent(in) :: path
        type(batchlas_read_options), intent(in), optional :: options
        matrix = batchlas_matrix_read_c(queue, trim(path) // c_null_char, options)
    end function

    type(batchlas_csr) function batchlas_csr_read(queue, path, options) result(matrix)
        type(c_ptr), intent(in) :: queue
        character(*), intent(in) :: path
        type(batchlas_read_options), intent(in), optional :: options
        matrix = batchlas_csr_read_c(queue, trim(path) // c_null_char, options)
    end function

    integer(c_int) function batchlas_view_write(queue, item, path) result(status)
        type(c_ptr), intent(in) :: queue
        type(batchlas_view), intent(in) :: item
        character(*), intent(in) :: path
        status = batchlas_view_write_c(queue, item, trim(path) // c_null_char)
    end function

    integer(c_int) function batchlas_csr_view_write(queue, item, path) result(status)
        type(c_ptr), intent(in) :: queue
        type(batchlas_csr_view), intent(in) :: item
        character(*), intent(in) :: path
        status = batchlas_csr_view_write_c(queue, item, trim(path) // c_null_char)
    end function

    function string_at(address) result(text)
        type(c_ptr), intent(in) :: address
        character(:), allocatable :: text
        character(kind=c_char), pointer :: characters(:)
        interface
            integer(c_size_t) function strlen(string) bind(c)
                import
                type(c_ptr), value :: string
            end function
        end interface
        call c_f_pointer(address, characters, [strlen(address)])
        text = transfer(characters, repeat(" ", size(characters)))
    end function

    type(batchlas_view) function matrices_at(address, type, rows, cols, batch, ld, stride) result(view)
        type(c_ptr), intent(in) :: address
        integer(c_int), intent(in) :: type, rows, cols, batch
        integer(c_int), intent(in), optional :: ld, stride
        integer(c_int64_t) :: steps(2)
        steps = 0
        if (present(ld)) steps(1) = ld
        if (present(stride)) steps(2) = stride
        view = batchlas_view_strided(batchlas_ptr(address, type), int(rows, c_int64_t), int(cols, c_int64_t), &
                                     batchlas_batch_tag(batch), batchlas_ld_tag(steps(1)), &
                                     batchlas_stride_tag(steps(2)))
    end function

    type(batchlas_vector_view) function vectors_at(address, type, size, batch, inc, stride) result(view)
        type(c_ptr), intent(in) :: address
        integer(c_int), intent(in) :: type, size, batch
        integer(c_int), intent(in), optional :: inc, stride
        view = first_row(matrices_at(address, type, 1, size, batch, inc, stride))
    end function

    type(batchlas_vector_view) function first_row(matrices) result(view)
        type(batchlas_view), intent(in) :: matrices
        view = batchlas_view_row(matrices, 0, batchlas_all())
    end function

    ! `corners` holds the address of the first entry, and then that of the next along each axis, if there is one.
    type(batchlas_view) function matrices_in(type, extents, corners) result(view)
        integer(c_int), intent(in) :: type
        integer(c_int64_t), intent(in) :: extents(3)
        type(c_ptr), intent(in) :: corners(0:3)
        character(*), parameter :: reason = &
            "batchlas_view_of: an array section must run forwards by whole entries, and a matrix's rows be adjacent"
        integer(c_int64_t) :: bytes(3), entry
        integer :: axis
        entry = batchlas_type_size(type)
        bytes = [(transfer(corners(axis), 0_c_intptr_t) - transfer(corners(0), 0_c_intptr_t), axis = 1, 3)]
        if (any(bytes < 0 .or. mod(bytes, entry) /= 0) .or. bytes(1) > entry) then
            view = batchlas_view()
            view%error%status = BATCHLAS_INVALID_ARGUMENT
            view%error%reason(:len(reason)) = transfer(reason, view%error%reason, len(reason))
        else
            view = batchlas_view_strided(batchlas_ptr(corners(0), type), extents(1), extents(2), &
                                         batchlas_batch_tag(extents(3)), batchlas_ld_tag(bytes(2) / entry), &
                                         batchlas_stride_tag(bytes(3) / entry))
        end if
    end function

    type(batchlas_view) function matrices_f32(a) result(view)
        real(c_float), pointer, intent(in) :: a(:, :, :)
        integer(c_int), parameter :: type = BATCHLAS_F32
        include "matrices.inc"
    end function

    type(batchlas_view) function matrices_f64(a) result(view)
        real(c_double), pointer, intent(in) :: a(:, :, :)
        integer(c_int), parameter :: type = BATCHLAS_F64
        include "matrices.inc"
    end function

    type(batchlas_view) function matrices_c64(a) result(view)
        complex(c_float_complex), pointer, intent(in) :: a(:, :, :)
        integer(c_int), parameter :: type = BATCHLAS_C64
        include "matrices.inc"
    end function

    type(batchlas_view) function matrices_c128(a) result(view)
        complex(c_double_complex), pointer, intent(in) :: a(:, :, :)
        integer(c_int), parameter :: type = BATCHLAS_C128
        include "matrices.inc"
    end function

    type(batchlas_view) function matrices_i32(a) result(view)
        integer(c_int32_t), pointer, intent(in) :: a(:, :, :)
        integer(c_int), parameter :: type = BATCHLAS_I32
        include "matrices.inc"
    end function

    type(batchlas_vector_view) function vectors_f32(x) result(view)
        real(c_float), pointer, intent(in) :: x(:, :)
        integer(c_int), parameter :: type = BATCHLAS_F32
        include "vectors.inc"
    end function

    type(batchlas_vector_view) function vectors_f64(x) result(view)
        real(c_double), pointer, intent(in) :: x(:, :)
        integer(c_int), parameter :: type = BATCHLAS_F64
        include "vectors.inc"
    end function

    type(batchlas_vector_view) function vectors_c64(x) result(view)
        complex(c_float_complex), pointer, intent(in) :: x(:, :)
        integer(c_int), parameter :: type = BATCHLAS_C64
        include "vectors.inc"
    end function

    type(batchlas_vector_view) function vectors_c128(x) result(view)
        complex(c_double_complex), pointer, intent(in) :: x(:, :)
        integer(c_int), parameter :: type = BATCHLAS_C128
        include "vectors.inc"
    end function

    type(batchlas_vector_view) function vectors_i32(x) result(view)
        integer(c_int32_t), pointer, intent(in) :: x(:, :)
        integer(c_int), parameter :: type = BATCHLAS_I32
        include "vectors.inc"
    end function

    type(batchlas_view) function matrix_f32(a) result(view)
        real(c_float), pointer, intent(in) :: a(:, :)
        integer(c_int), parameter :: type = BATCHLAS_F32
        include "matrix.inc"
    end function

    type(batchlas_view) function matrix_f64(a) result(view)
        real(c_double), pointer, intent(in) :: a(:, :)
        integer(c_int), parameter :: type = BATCHLAS_F64
        include "matrix.inc"
    end function

    type(batchlas_view) function matrix_c64(a) result(view)
        complex(c_float_complex), pointer, intent(in) :: a(:, :)
        integer(c_int), parameter :: type = BATCHLAS_C64
        include "matrix.inc"
    end function

    type(batchlas_view) function matrix_c128(a) result(view)
        complex(c_double_complex), pointer, intent(in) :: a(:, :)
        integer(c_int), parameter :: type = BATCHLAS_C128
        include "matrix.inc"
    end function

    type(batchlas_view) function matrix_i32(a) result(view)
        integer(c_int32_t), pointer, intent(in) :: a(:, :)
        integer(c_int), parameter :: type = BATCHLAS_I32
        include "matrix.inc"
    end function

    type(batchlas_vector_view) function numbers_f32(x, batch) result(view)
        real(c_float), pointer, intent(in) :: x(:)
        integer(c_int), parameter :: type = BATCHLAS_F32
        include "numbers.inc"
    end function

    type(batchlas_vector_view) function numbers_f64(x, batch) result(view)
        real(c_double), pointer, intent(in) :: x(:)
        integer(c_int), parameter :: type = BATCHLAS_F64
        include "numbers.inc"
    end function

    type(batchlas_vector_view) function numbers_c64(x, batch) result(view)
        complex(c_float_complex), pointer, intent(in) :: x(:)
        integer(c_int), parameter :: type = BATCHLAS_C64
        include "numbers.inc"
    end function

    type(batchlas_vector_view) function numbers_c128(x, batch) result(view)
        complex(c_double_complex), pointer, intent(in) :: x(:)
        integer(c_int), parameter :: type = BATCHLAS_C128
        include "numbers.inc"
    end function

    type(batchlas_vector_view) function numbers_i32(x, batch) result(view)
        integer(c_int32_t), pointer, intent(in) :: x(:)
        integer(c_int), parameter :: type = BATCHLAS_I32
        include "numbers.inc"
    end function

    type(batchlas_span) function span_in(vector) result(span)
        type(batchlas_vector_view), intent(in) :: vector
        span = batchlas_view_span(batchlas_as_column(vector))
    end function

    type(batchlas_span) function span_f32(x) result(span)
        real(c_float), pointer, intent(in) :: x(:)
        span = span_in(numbers_f32(x, 1))
    end function

    type(batchlas_span) function span_f64(x) result(span)
        real(c_double), pointer, intent(in) :: x(:)
        span = span_in(numbers_f64(x, 1))
    end function

    type(batchlas_span) function span_c64(x) result(span)
        complex(c_float_complex), pointer, intent(in) :: x(:)
        span = span_in(numbers_c64(x, 1))
    end function

    type(batchlas_span) function span_c128(x) result(span)
        complex(c_double_complex), pointer, intent(in) :: x(:)
        span = span_in(numbers_c128(x, 1))
    end function

    type(batchlas_span) function span_i32(x) result(span)
        integer(c_int32_t), pointer, intent(in) :: x(:)
        span = span_in(numbers_i32(x, 1))
    end function
end module
