! The module against Fortran's own arithmetic. The argument is "host" or "gpu"; 77 says that there is no GPU.
program module_test
    use batchlas
    use, intrinsic :: iso_c_binding
    use, intrinsic :: ieee_arithmetic
    implicit none
    integer, parameter :: n = 5, batch = 7
    real(c_double), parameter :: tolerance = 30 * n * epsilon(1d0)
    type(c_ptr) :: queue
    type(batchlas_matrix) :: owners(40)
    integer :: owner_count = 0, k
    character(4) :: place, required

    call get_command_argument(1, place)
    if (place == "host") then
        call ok(batchlas_queue_create_host(queue))
        call sections_are_views()
        call usual_fortran_arguments_compile()
        call indirect_views_take_fortran_arrays()
        call systems_count_from_one()
    else if (batchlas_queue_create_cuda(queue, 0) /= BATCHLAS_OK) then
        call get_environment_variable("BATCHLAS_REQUIRE_GPU", required)
        if (required == "1") error stop batchlas_last_error()
        print *, "No GPU: ", batchlas_last_error()
        stop 77
    else
        call plain_arrays_are_refused()
        call streams_may_be_integers()
    end if
    call errors_arrive_as_strings()
    call products_take_options_and_complex_scalars()
    call lu_works_on_addresses_and_fills_info()
    call spectra_rebuild_their_matrices()
    call eigensolvers_agree()
    call unpadded_items_are_inverted()
    call sparse_items_multiply()
    call files_are_read_back()
    call owners_lend_their_pointers()
    call arrays_grow()
    do k = 1, owner_count
        call batchlas_matrix_free(owners(k))
    end do
    call batchlas_queue_destroy(queue)
    print "(3a)", "The Fortran module passed on the ", trim(place)

contains

    subroutine ok(status)
        integer(c_int), intent(in) :: status
        if (status /= BATCHLAS_OK) error stop batchlas_last_error()
    end subroutine

    subroutine expect(condition, what)
        logical, intent(in) :: condition
        character(*), intent(in) :: what
        if (.not. condition) error stop "Wrong: " // what
    end subroutine

    subroutine refused(status, text)
        integer(c_int), intent(in) :: status
        character(*), intent(in) :: text
        call expect(status == BATCHLAS_INVALID_ARGUMENT, "the status for " // text)
        call expect(index(batchlas_last_error(), text) > 0, batchlas_last_error() // " lacks " // text)
    end subroutine

    ! A packed copy in the queue's device memory.
    type(batchlas_view) function sent(view)
        type(batchlas_view), intent(in) :: view
        owner_count = owner_count + 1
        owners(owner_count) = batchlas_matrix_copy_of(queue, view, batchlas_matrix_options(BATCHLAS_DEVICE, view%rows))
        sent = owners(owner_count)%view
        call ok(sent%error%status)
    end function

    type(batchlas_vector_view) function sent_vectors(view)
        type(batchlas_vector_view), intent(in) :: view
        type(batchlas_view) :: rows
        rows = sent(batchlas_as_row(view))
        sent_vectors = batchlas_vector_view_of(rows%data, rows%type, int(view%size), int(view%batch))
    end function

    subroutine fetch_vectors(from, to)
        type(batchlas_vector_view), intent(in) :: from, to
        call ok(batchlas_copy(queue, batchlas_as_row(from), batchlas_as_row(to)))
    end subroutine

    subroutine sections_are_views()
        type :: cell
            real(c_float) :: state(2, 3), other(5)
        end type
        real(c_float), target :: a(-1:4, 0:5, 9), x(6, 4)
        real(c_float) :: wanted_a(-1:4, 0:5, 9), wanted_x(6, 4)
        real(c_float), pointer :: shifted(:, :, :)
        complex(c_float_complex), target :: z(2, 2, 2)
        integer(c_int32_t), target :: counts(2, 1, 3)
        type(cell), target :: cells(4)
        type(batchlas_view) :: view
        a = 0
        x = 0
        wanted_a = 0
        wanted_x = 0
        shifted => a
        view = batchlas_view_of(shifted)
        call expect(c_associated(view%data, c_loc(a)) .and. view%ld == 6 .and. view%stride == 36, "a whole array")
        call ok(batchlas_fill(queue, batchlas_view_of(a(0:2, 1:5:2, 2::3)), batchlas_scalar(1)))
        call ok(batchlas_fill(queue, batchlas_view_of(a(4:4, 0:0, :)), batchlas_scalar(2)))
        call ok(batchlas_fill(queue, batchlas_view_of(a(:, :, 5:4)), batchlas_scalar(3)))
        wanted_a(0:2, 1:5:2, 2::3) = 1
        wanted_a(4, 0, :) = 2
        call expect(all(nint(a - wanted_a) == 0), "sections of matrices")
        call ok(batchlas_fill(queue, batchlas_as_row(batchlas_vector_view_of(x(2::2, 2:3))), batchlas_scalar(4)))
        wanted_x(2::2, 2:3) = 4
        call expect(all(nint(x - wanted_x) == 0), "a section of vectors")

        cells = cell(0, 0)
        view = batchlas_view_of(c_loc(cells), BATCHLAS_F32, 1, 3, size(cells), ld=2, stride=11)
        call ok(batchlas_fill(queue, view, batchlas_scalar(5)))
        call expect(all(nint(cells(4)%state) == reshape([5, 0, 5, 0, 5, 0], [2, 3])), "an address with strides")
        call ok(batchlas_fill(queue, batchlas_view_of(z), batchlas_scalar(6, 7)))
        call ok(batchlas_fill(queue, batchlas_view_of(counts), batchlas_scalar(8)))
        call expect(all(abs(z - (6, 7)) < 1e-6) .and. all(counts == 8), "the other types")

        call refused(batchlas_fill(queue, batchlas_view_of(a(::2, :, :)), batchlas_scalar(1)), "rows be adjacent")
        call refused(batchlas_fill(queue, batchlas_view_of(a(:, :, 9:1:-1)), batchlas_scalar(1)), "run forwards")
        call refused(batchlas_fill(queue, batchlas_as_row(batchlas_vector_view_of(x(6:1:-1, :))), &
                                   batchlas_scalar(1)), "run forwards")
    end subroutine

    subroutine usual_fortran_arguments_compile()
        real(c_double), target :: a(n, n, batch), one(n, n), w(n)
        integer, target :: info(2 * batch)
        type(batchlas_view) :: part
        info = 9
        call ok(batchlas_fill_identity(queue, batchlas_view_of(a)))
        call ok(batchlas_fill(queue, batchlas_view_item(batchlas_view_of(a), 2), batchlas_real(-1d0)))
        call ok(batchlas_potrf(queue, batchlas_view_of(a), &
                               batchlas_potrf_options(info=batchlas_vector_view_of(info(::2)))))
        call expect(all(info(::2) == [0, 0, 1, 0, 0, 0, 0]) .and. all(info(2::2) == 9), "an info of rank 1")
        one = 1
        call ok(batchlas_syev(queue, batchlas_view_of(one), batchlas_vector_view_of(w, batch=1)))
        call expect(abs(w(n) - n) < n * tolerance, "a matrix of rank 2")
        part = batchlas_view_block(batchlas_view_of(a), batchlas_range(1, 3_c_int64_t), batchlas_from(4))
        part = batchlas_view_broadcast(batchlas_view_item(batchlas_view_items(part, batchlas_all()), 0), &
                                       batchlas_batch(3))
        call expect(part%rows == 2 .and. part%cols == 1 .and. part%batch == 3, "slices and tags")
        call refused(batchlas_fill(queue, batchlas_as_row(batchlas_vector_view_of(w, batch=2)), &
                                   batchlas_scalar(1)), "-1")
    end subroutine

    subroutine indirect_views_take_fortran_arrays()
        real(c_double), target :: x(9)
        type(c_ptr), target :: starts(2)
        integer(c_int64_t), target :: offsets(2)
        integer, target :: sizes(2)
        type(batchlas_view) :: view
        x = 0
        starts = [c_loc(x(6)), c_loc(x(1))]
        view = batchlas_view_of_pointers(batchlas_ptrs(c_loc(starts), BATCHLAS_F64), 2, 2, batchlas_batch(2), &
                                         batchlas_ld(0))
        call ok(batchlas_fill_identity(queue, view))
        call expect(all(nint(x) == [1, 0, 0, 1, 0, 1, 0, 0, 1]), "a view over pointers")
        offsets = [4, 0]
        sizes = [1, 2]
        view = batchlas_view_of_offsets(batchlas_span_of(x), c_loc(offsets), 2, 2, batchlas_batch(2), batchlas_ld(0))
        view = batchlas_view_unpadded(view, batchlas_span_of(sizes), batchlas_span_of(sizes))
        call ok(batchlas_fill(queue, view, batchlas_scalar(3)))
        call expect(all(nint(x) == [3, 3, 3, 3, 3, 1, 0, 0, 1]), "an unpadded view over offsets")
        view = batchlas_view_of_offsets(batchlas_span_of(x(::2)), c_loc(offsets), 1, 1, batchlas_batch(2), &
                                        batchlas_ld(0))
        call refused(batchlas_fill(queue, view, batchlas_scalar(3)), "inc")
    end subroutine

    subroutine unpadded_items_are_inverted()
        integer, target :: sizes(3)
        real(c_double), target :: entries(14)
        type(batchlas_matrix) :: a
        type(batchlas_view) :: all_entries
        sizes = [2, 3, 1]
        a = batchlas_matrix_create_unpadded(queue, BATCHLAS_F64, batchlas_span_of(sizes), batchlas_span_of(sizes))
        call ok(batchlas_fill_triangular(queue, a%view, BATCHLAS_LOWER, batchlas_scalar(4), batchlas_scalar(0)))
        call ok(batchlas_inverse(queue, a%view, a%view))
        all_entries = batchlas_view_in_span(batchlas_view_span(a%view), 1, 14, batchlas_batch(1), batchlas_ld(0), &
                                            batchlas_stride(0))
        call ok(batchlas_copy(queue, all_entries, batchlas_as_row(batchlas_vector_view_of(entries, batch=1))))
        call expect(all(nint(4 * entries) == [1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1]), "unpadded inverses")
        call batchlas_matrix_free(a)
    end subroutine

    subroutine sparse_items_multiply()
        real(c_double), target :: values(3, 2), x(2, 1, 2), y(2, 1, 2)
        integer, target :: offsets(3), columns(3)
        type(batchlas_csr) :: a
        type(batchlas_view) :: y_there
        values = reshape([1, 2, 3, 4, 5, 6], shape(values))
        offsets = [0, 2, 3]
        columns = [0, 1, 1]
        x = reshape([1, 10, 1, 10], shape(x))
        y = 0
        a = batchlas_csr_copy_of(queue, batchlas_csr_view_of( &
            batchlas_ptr(c_loc(values), BATCHLAS_F64), batchlas_ptr(c_loc(offsets), BATCHLAS_I32), &
            batchlas_ptr(c_loc(columns), BATCHLAS_I32), 2, 2, batchlas_nnz(3), batchlas_batch(2), &
            batchlas_csr_layout(shared_pattern=.true.)))
        y_there = sent(batchlas_view_of(y))
        call ok(batchlas_spmm(queue, batchlas_scalar(1), a%view, sent(batchlas_view_of(x)), batchlas_scalar(0), y_there))
        call ok(batchlas_copy(queue, y_there, batchlas_view_of(y)))
        call expect(all(nint(pack(y, .true.)) == [21, 30, 54, 60]), "spmm")
        call batchlas_csr_free(a)
    end subroutine

    ! [4 1; 1 3] x = (6, 7), by CG and as a band.
    subroutine systems_count_from_one()
        real(c_double), target :: values(4), b(2, 1), x(2, 1), ab(4, 2)
        integer, target :: offsets(3), columns(4), pivots(2, 1)
        type(batchlas_csr_view) :: a
        type(c_ptr) :: factors
        values = [4, 1, 1, 3]
        offsets = [1, 3, 5]
        columns = [1, 2, 1, 2]
        b(:, 1) = [6, 7]
        a = batchlas_csr_view_one_based(batchlas_csr_view_of( &
            batchlas_ptr(c_loc(values), BATCHLAS_F64), batchlas_ptr(c_loc(offsets), BATCHLAS_I32), &
            batchlas_ptr(c_loc(columns), BATCHLAS_I32), 2, 2, batchlas_nnz(4), batchlas_batch(1)))
        call ok(batchlas_preconditioner_create(queue, batchlas_operator_of_csr(a), &
                                               batchlas_preconditioner_options(kind=BATCHLAS_IC), factors))
        call ok(batchlas_cg(queue, batchlas_operator_of_csr(a), batchlas_view_of(b), batchlas_view_of(x), &
                            batchlas_krylov_options(preconditioner=factors)))
        call ok(batchlas_csr_to_band(queue, a, batchlas_kl(1), batchlas_ku(1), batchlas_view_of(ab)))
        call ok(batchlas_gbsv(queue, batchlas_kl(1), batchlas_ku(1), batchlas_view_of(ab), &
                              batchlas_vector_view_of(pivots), batchlas_view_of(b)))
        call ok(batchlas_queue_wait(queue))
        call batchlas_preconditioner_destroy(factors)
        call expect(all(abs(x(:, 1) - [1, 2]) < tolerance), "cg")
        call expect(all(abs(b(:, 1) - [1, 2]) < tolerance), "gbsv")
    end subroutine

    subroutine streams_may_be_integers()
        type(c_ptr) :: other
        call ok(batchlas_queue_wrap_stream(other, 0, transfer(batchlas_queue_stream(queue), 0_8)))
        call expect(transfer(batchlas_queue_stream(other), 0_8) == transfer(batchlas_queue_stream(queue), 0_8), &
                    "a stream")
        call batchlas_queue_destroy(other)
    end subroutine

    ! Unless the card reaches them.
    subroutine plain_arrays_are_refused()
        real(c_double), target :: a(n, n, batch)
        integer :: status
        a = 0
        status = batchlas_fill_identity(queue, batchlas_view_of(a))
        if (status /= BATCHLAS_OK) call refused(status, "plain host memory")
        call ok(batchlas_queue_wait(queue))
        call expect((a(n, n, batch) > 0) .eqv. (status == BATCHLAS_OK), "a plain array")
    end subroutine

    subroutine errors_arrive_as_strings()
        real(c_double), target :: a(n, n + 1, batch)
        a = 1
        call refused(batchlas_potrf(queue, sent(batchlas_view_of(a))), "batchlas_potrf: a is 5 x 6")
        call expect(batchlas_status_name(BATCHLAS_OUT_OF_MEMORY) == "out of memory", "a status's name")
        call expect(verify(batchlas_version(), "0123456789.") == 0, "the version")
    end subroutine

    subroutine products_take_options_and_complex_scalars()
        real(c_double) :: parts(n, 3, batch, 2)
        complex(c_double_complex), target :: a(n, 3, batch), c(3, 3, batch)
        type(batchlas_view) :: a_there, c_there
        call random_number(parts)
        a = cmplx(parts(:, :, :, 1), parts(:, :, :, 2), c_double)
        c = (1, 1)
        a_there = sent(batchlas_view_of(a))
        c_there = sent(batchlas_view_of(c))
        call ok(batchlas_gemm(queue, batchlas_scalar(0, 2), a_there, a_there, batchlas_scalar(-1), c_there, &
                              batchlas_gemm_options(trans_a=BATCHLAS_CONJ_TRANS)))
        call expect((batchlas_queue_last_route(queue) == "host") .eqv. (place == "host"), "the route")
        call ok(batchlas_copy(queue, c_there, batchlas_view_of(c)))
        do k = 1, batch
            call expect(all(abs(c(:, :, k) + (1, 1) - (0, 2) * matmul(conjg(transpose(a(:, :, k))), a(:, :, k))) &
                            < 4 * tolerance), "gemm")
        end do
    end subroutine

    subroutine lu_works_on_addresses_and_fills_info()
        real(c_double), target :: a(n, n, batch), b(n, 2, batch), x(n, 2, batch)
        integer(c_int32_t), target :: pivots(n, batch), info(1, batch)
        type(batchlas_view) :: a_there, x_there
        type(batchlas_vector_view) :: pivots_there, info_there
        call random_number(a)
        call random_number(b)
        a(:, 3, 2) = 0
        a(1, 1, 6) = ieee_value(1d0, ieee_quiet_nan)
        pivots = 0
        info = -1
        a_there = sent(batchlas_view_of(a))
        x_there = sent(batchlas_view_of(b))
        pivots_there = sent_vectors(batchlas_vector_view_of(pivots))
        info_there = sent_vectors(batchlas_vector_view_of(info))
        call ok(batchlas_gesv(queue, batchlas_view_of(a_there%data, BATCHLAS_F64, n, n, batch), pivots_there, &
                              x_there, batchlas_gesv_options(info=info_there)))
        call ok(batchlas_copy(queue, x_there, batchlas_view_of(x)))
        call fetch_vectors(pivots_there, batchlas_vector_view_of(pivots))
        call fetch_vectors(info_there, batchlas_vector_view_of(info))
        call expect(all(info(1, :) == [0, 3, 0, 0, 0, BATCHLAS_INFO_NOT_FINITE, 0]), "gesv's info")
        do k = 1, batch
            if (info(1, k) /= 0) cycle
            call expect(pivots(1, k) == maxloc(a(:, 1, k), 1), "gesv's pivots")
            call expect(all(abs(matmul(a(:, :, k), x(:, :, k)) - b(:, :, k)) < tolerance * norm2(x(:, :, k))), "gesv")
        end do

        call ok(batchlas_getrf(queue, sent(batchlas_view_of(a)), pivots_there))
        call expect(batchlas_queue_wait(queue) == BATCHLAS_NUMERICAL_FAILURE, "the status of a wait")
        call expect(index(batchlas_last_error(), "2 items failed; the first, item 1 ") > 0, batchlas_last_error())
    end subroutine

    subroutine spectra_rebuild_their_matrices()
        real(c_double), target :: a(n, n, batch), v(n, n, batch), root(n, n, batch), w(n, batch), s(n, batch)
        type(batchlas_view) :: a_there, v_there, root_there
        type(batchlas_vector_view) :: w_there, s_there
        call random_number(a)
        do k = 1, batch
            a(:, :, k) = matmul(transpose(a(:, :, k)), a(:, :, k)) / n
        end do
        w = 0
        a_there = sent(batchlas_view_of(a))
        v_there = sent(batchlas_view_of(a))
        root_there = sent(batchlas_view_of(a))
        w_there = sent_vectors(batchlas_vector_view_of(w))
        s_there = sent_vectors(batchlas_vector_view_of(w))
        call ok(batchlas_syev(queue, v_there, w_there))
        call ok(batchlas_gesvd(queue, a_there, s_there, batchlas_view(), batchlas_view(), &
                               batchlas_gesvd_options(job=BATCHLAS_VALUES_ONLY)))
        call ok(batchlas_hermitian_power(queue, a_there, 0.5d0, root_there, batchlas_hermitian_power_options(floor=1d-30)))
        call ok(batchlas_copy(queue, v_there, batchlas_view_of(v)))
        call ok(batchlas_copy(queue, root_there, batchlas_view_of(root)))
        call fetch_vectors(w_there, batchlas_vector_view_of(w))
        call fetch_vectors(s_there, batchlas_vector_view_of(s))
        call ok(batchlas_queue_wait(queue))
        call expect(all(abs(s(n:1:-1, :) - w) < tolerance), "gesvd")
        do k = 1, batch
            call expect(all(abs(matmul(v(:, :, k) * spread(w(:, k), 1, n), transpose(v(:, :, k))) - a(:, :, k)) &
                            < tolerance), "syev")
            call expect(all(abs(matmul(root(:, :, k), root(:, :, k)) - a(:, :, k)) < tolerance), "the square root")
        end do
    end subroutine

    subroutine eigensolvers_agree()
        real(c_double), target :: a(n, n, batch), highest(1, batch)
        complex(c_double), target :: w(n, batch)
        type(batchlas_view) :: a_there
        type(batchlas_vector_view) :: w_there, highest_there
        call random_number(a)
        do k = 1, batch
            a(:, :, k) = (a(:, :, k) + transpose(a(:, :, k))) / n
        end do
        w = 0
        highest = 0
        a_there = sent(batchlas_view_of(a))
        w_there = sent_vectors(batchlas_vector_view_of(w))
        highest_there = sent_vectors(batchlas_vector_view_of(highest))
        call ok(batchlas_geev(queue, a_there, w_there))
        call ok(batchlas_eigsh(queue, batchlas_operator_of_dense(a_there), highest_there, batchlas_view(), &
                               batchlas_eigsh_options(which=BATCHLAS_HIGHEST, job=BATCHLAS_VALUES_ONLY)))
        call fetch_vectors(w_there, batchlas_vector_view_of(w))
        call fetch_vectors(highest_there, batchlas_vector_view_of(highest))
        call expect(all(abs(maxval(real(w), 1) - highest(1, :)) < tolerance), "geev and eigsh")
    end subroutine

    subroutine files_are_read_back()
        character(64) :: path
        real(c_double), target :: a(3, 3)
        type(batchlas_matrix) :: made, dense
        type(batchlas_csr) :: sparse
        integer :: unit
        path = "fortran_" // trim(place) // ".mtx"
        made = batchlas_matrix_tridiagonal(queue, BATCHLAS_F64, 3, batchlas_batch(1), batchlas_real(-1d0), &
                                           batchlas_real(2d0), batchlas_real(3d0))
        call ok(batchlas_view_write(queue, made%view, path))
        sparse = batchlas_csr_read(queue, path)
        call ok(batchlas_csr_view_write(queue, sparse%view, path))
        dense = batchlas_matrix_read(queue, path, batchlas_read_options(memory=BATCHLAS_DEVICE))
        call ok(batchlas_copy(queue, dense%view, batchlas_view_of(a)))
        call ok(batchlas_queue_wait(queue))
        call expect(all(nint(a) == reshape([2, -1, 0, 3, 2, -1, 0, 3, 2], [3, 3])), "a file")
        call batchlas_matrix_free(made)
        call batchlas_matrix_free(dense)
        call batchlas_csr_free(sparse)
        open (newunit=unit, file=path)
        close (unit, status="delete")
        dense = batchlas_matrix_read(queue, path)
        call expect(dense%view%error%status == BATCHLAS_IO_ERROR, "a file that is missing")
    end subroutine

    subroutine owners_lend_their_pointers()
        real(c_double), target :: a(n, n, batch)
        type(batchlas_matrix) :: ones
        type(batchlas_view) :: a_there
        type(c_ptr) :: pointers
        a = 0
        a_there = sent(batchlas_view_of(a))
        ones = batchlas_matrix_ones(queue, BATCHLAS_F64, n, n, batchlas_batch(batch))
        call ok(batchlas_matrix_pointers(queue, ones, ones%view, pointers))
        call ok(batchlas_gather(queue, pointers, batchlas_ld(0), a_there))
        call ok(batchlas_copy(queue, a_there, batchlas_view_of(a)))
        call ok(batchlas_queue_wait(queue))
        call expect(all(nint(a) == 1), "a gather")
        call batchlas_matrix_free(ones)
    end subroutine

    subroutine arrays_grow()
        type(batchlas_array) :: array
        real(c_double), pointer :: entries(:)
        array = batchlas_array_create(queue, BATCHLAS_F64, 2)
        call ok(batchlas_array_resize(queue, array, 3, batchlas_real(7d0)))
        call c_f_pointer(array%span%data, entries, [array%span%size])
        call expect(all(nint(entries) == [0, 0, 7]), "a growable array")
        call batchlas_array_free(array)
    end subroutine
end program
