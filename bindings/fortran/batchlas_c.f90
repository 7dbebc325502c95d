! The C interface, name for name. generate.py writes this file from the headers, which document it.
module batchlas_c
    use, intrinsic :: iso_c_binding, only: &
        c_bool, c_char, c_double, c_funptr, c_int, c_int32_t, c_int64_t, &
        c_null_char, c_null_funptr, c_null_ptr, c_ptr, c_size_t
    implicit none
    private :: c_bool, c_char, c_double, c_funptr, c_int, c_int32_t, c_int64_t, &
        c_null_char, c_null_funptr, c_null_ptr, c_ptr, c_size_t

    ! status.h
    enum, bind(c)
        enumerator :: BATCHLAS_OK = 0
        enumerator :: BATCHLAS_INVALID_ARGUMENT = 1
        enumerator :: BATCHLAS_OUT_OF_RANGE = 2
        enumerator :: BATCHLAS_UNSUPPORTED = 3
        enumerator :: BATCHLAS_OUT_OF_MEMORY = 4
        enumerator :: BATCHLAS_NUMERICAL_FAILURE = 5
        enumerator :: BATCHLAS_BACKEND_FAILURE = 6
        enumerator :: BATCHLAS_IO_ERROR = 7
        enumerator :: BATCHLAS_INTERNAL_ERROR = 8
    end enum
    enum, bind(c)
        enumerator :: BATCHLAS_INFO_NOT_FINITE = -2001
        enumerator :: BATCHLAS_INFO_SHAPES_DISAGREE = -2002
    end enum
    type, bind(c) :: batchlas_error
        integer(c_int) :: status = 0
        character(kind=c_char) :: reason(156) = c_null_char
    end type
    interface
        function batchlas_status_name_c(status) bind(c, name="batchlas_status_name")
            import
            integer(c_int), value :: status
            type(c_ptr) :: batchlas_status_name_c
        end function
        function batchlas_last_error_c() bind(c, name="batchlas_last_error")
            import
            type(c_ptr) :: batchlas_last_error_c
        end function
    end interface

    ! version.h
    interface
        function batchlas_version_c() bind(c, name="batchlas_version")
            import
            type(c_ptr) :: batchlas_version_c
        end function
    end interface

    ! flags.h
    enum, bind(c)
        enumerator :: BATCHLAS_NO_TRANS = 201
        enumerator :: BATCHLAS_TRANS
        enumerator :: BATCHLAS_CONJ_TRANS
    end enum
    enum, bind(c)
        enumerator :: BATCHLAS_LOWER = 211
        enumerator :: BATCHLAS_UPPER
    end enum
    enum, bind(c)
        enumerator :: BATCHLAS_NON_UNIT = 221
        enumerator :: BATCHLAS_UNIT
    end enum
    enum, bind(c)
        enumerator :: BATCHLAS_VECTORS = 231
        enumerator :: BATCHLAS_VALUES_ONLY
    end enum
    enum, bind(c)
        enumerator :: BATCHLAS_COLUMN_MAJOR = 241
        enumerator :: BATCHLAS_ROW_MAJOR
    end enum
    enum, bind(c)
        enumerator :: BATCHLAS_LEFT = 291
        enumerator :: BATCHLAS_RIGHT
    end enum
    enum, bind(c)
        enumerator :: BATCHLAS_SHARED = 251
        enumerator :: BATCHLAS_DEVICE
        enumerator :: BATCHLAS_PINNED
    end enum

    ! scalar.h
    enum, bind(c)
        enumerator :: BATCHLAS_F32 = 101
        enumerator :: BATCHLAS_F64
        enumerator :: BATCHLAS_C64
        enumerator :: BATCHLAS_C128
        enumerator :: BATCHLAS_I32
    end enum
    type, bind(c) :: batchlas_scalar
        real(c_double) :: re = 0
        real(c_double) :: im = 0
    end type
    type, bind(c) :: batchlas_ptr
        type(c_ptr) :: data = c_null_ptr
        integer(c_int) :: type = 0
        logical(c_bool) :: read_only = .false.
    end type
    interface
        function batchlas_type_size(type) bind(c, name="batchlas_type_size")
            import
            integer(c_int), value :: type
            integer(c_size_t) :: batchlas_type_size
        end function
    end interface

    ! slice.h
    type, bind(c) :: batchlas_slice
        integer(c_int64_t) :: begin = 0
        integer(c_int64_t) :: end = 0
        logical(c_bool) :: to_end = .false.
    end type
    type, bind(c) :: batchlas_extent
        type(c_ptr) :: sizes = c_null_ptr
        integer(c_int64_t) :: first = 0
        integer(c_int64_t) :: capacity = 0
    end type

    ! span.h
    type, bind(c) :: batchlas_span
        type(c_ptr) :: data = c_null_ptr
        integer(c_int) :: type = 0
        logical(c_bool) :: read_only = .false.
        integer(c_int64_t) :: size = 0
        type(batchlas_error) :: error = batchlas_error()
    end type
    interface
        function batchlas_span_slice(span, entries) bind(c, name="batchlas_span_slice")
            import
            type(batchlas_span), value :: span
            type(batchlas_slice), value :: entries
            type(batchlas_span) :: batchlas_span_slice
        end function
    end interface
    interface batchlas_span_of
        function batchlas_span_of(data, size) bind(c, name="batchlas_span_of")
            import
            type(batchlas_ptr), value :: data
            integer(c_int64_t), value :: size
            type(batchlas_span) :: batchlas_span_of
        end function
        module procedure batchlas_span_of_1
    end interface
    private :: batchlas_span_of_1

    ! tags.h
    type, bind(c) :: batchlas_batch_tag
        integer(c_int64_t) :: value = 0
    end type
    type, bind(c) :: batchlas_ld_tag
        integer(c_int64_t) :: value = 0
    end type
    type, bind(c) :: batchlas_stride_tag
        integer(c_int64_t) :: value = 0
    end type
    type, bind(c) :: batchlas_inc_tag
        integer(c_int64_t) :: value = 0
    end type
    type, bind(c) :: batchlas_nnz_tag
        integer(c_int64_t) :: value = 0
    end type
    type, bind(c) :: batchlas_kl_tag
        integer(c_int64_t) :: value = 0
    end type
    type, bind(c) :: batchlas_ku_tag
        integer(c_int64_t) :: value = 0
    end type

    ! indirection.h
    type, bind(c) :: batchlas_indirection
        integer(c_int64_t) :: inc = 0
        type(c_ptr) :: pointers = c_null_ptr
        type(c_ptr) :: offsets = c_null_ptr
        type(c_ptr) :: base = c_null_ptr
        integer(c_int64_t) :: length = 0
        type(c_ptr) :: lds = c_null_ptr
        integer(c_int64_t) :: skipped = 0
        integer(c_int64_t) :: skipped_cols = 0
        integer(c_int32_t) :: entry_bytes = 0
        logical(c_bool) :: ld_is_listed = .false.
    end type
    type, bind(c) :: batchlas_ptrs
        type(c_ptr) :: array = c_null_ptr
        integer(c_int) :: type = 0
        logical(c_bool) :: read_only = .false.
    end type

    ! view.h
    type, bind(c) :: batchlas_view
        type(c_ptr) :: data = c_null_ptr
        integer(c_int) :: type = 0
        logical(c_bool) :: read_only = .false.
        integer(c_int64_t) :: rows = 0
        integer(c_int64_t) :: cols = 0
        integer(c_int64_t) :: batch = 0
        integer(c_int64_t) :: ld = 0
        integer(c_int64_t) :: stride = 0
        type(batchlas_extent) :: active_rows = batchlas_extent()
        type(batchlas_extent) :: active_cols = batchlas_extent()
        type(batchlas_error) :: error = batchlas_error()
        type(batchlas_indirection) :: indirection = batchlas_indirection()
    end type
    type, bind(c) :: batchlas_vector_view
        type(c_ptr) :: data = c_null_ptr
        integer(c_int) :: type = 0
        logical(c_bool) :: read_only = .false.
        integer(c_int64_t) :: size = 0
        integer(c_int64_t) :: batch = 0
        integer(c_int64_t) :: inc = 0
        integer(c_int64_t) :: stride = 0
        type(batchlas_extent) :: active_size = batchlas_extent()
        type(batchlas_extent) :: active_across = batchlas_extent()
        type(batchlas_error) :: error = batchlas_error()
        type(batchlas_indirection) :: indirection = batchlas_indirection()
    end type
    interface
        function batchlas_view_with_lds(view, lds) bind(c, name="batchlas_view_with_lds")
            import
            type(batchlas_view), value :: view
            type(batchlas_span), value :: lds
            type(batchlas_view) :: batchlas_view_with_lds
        end function
        function batchlas_view_unpadded(view, rows, cols) bind(c, name="batchlas_view_unpadded")
            import
            type(batchlas_view), value :: view
            type(batchlas_span), value :: rows, cols
            type(batchlas_view) :: batchlas_view_unpadded
        end function
        function batchlas_view_broadcast(item, batch) bind(c, name="batchlas_view_broadcast")
            import
            type(batchlas_view), value :: item
            type(batchlas_batch_tag), value :: batch
            type(batchlas_view) :: batchlas_view_broadcast
        end function
        function batchlas_view_block(view, rows, cols) bind(c, name="batchlas_view_block")
            import
            type(batchlas_view), value :: view
            type(batchlas_slice), value :: rows, cols
            type(batchlas_view) :: batchlas_view_block
        end function
        function batchlas_view_rows(view, rows) bind(c, name="batchlas_view_rows")
            import
            type(batchlas_view), value :: view
            type(batchlas_slice), value :: rows
            type(batchlas_view) :: batchlas_view_rows
        end function
        function batchlas_view_items(view, items) bind(c, name="batchlas_view_items")
            import
            type(batchlas_view), value :: view
            type(batchlas_slice), value :: items
            type(batchlas_view) :: batchlas_view_items
        end function
        function batchlas_view_with_active(view, rows, cols) bind(c, name="batchlas_view_with_active")
            import
            type(batchlas_view), value :: view
            type(batchlas_span), value :: rows, cols
            type(batchlas_view) :: batchlas_view_with_active
        end function
        function batchlas_view_as_row_major(view, pitch) bind(c, name="batchlas_view_as_row_major")
            import
            type(batchlas_view), value :: view
            type(batchlas_ld_tag), value :: pitch
            type(batchlas_view) :: batchlas_view_as_row_major
        end function
        function batchlas_view_span(view) bind(c, name="batchlas_view_span")
            import
            type(batchlas_view), value :: view
            type(batchlas_span) :: batchlas_view_span
        end function
        function batchlas_vector_view_slice(view, entries) bind(c, name="batchlas_vector_view_slice")
            import
            type(batchlas_vector_view), value :: view
            type(batchlas_slice), value :: entries
            type(batchlas_vector_view) :: batchlas_vector_view_slice
        end function
        function batchlas_vector_view_items(view, items) bind(c, name="batchlas_vector_view_items")
            import
            type(batchlas_vector_view), value :: view
            type(batchlas_slice), value :: items
            type(batchlas_vector_view) :: batchlas_vector_view_items
        end function
        function batchlas_vector_view_span(view) bind(c, name="batchlas_vector_view_span")
            import
            type(batchlas_vector_view), value :: view
            type(batchlas_span) :: batchlas_vector_view_span
        end function
        function batchlas_vector_view_with_active(view, sizes) bind(c, &
            name="batchlas_vector_view_with_active")
            import
            type(batchlas_vector_view), value :: view
            type(batchlas_span), value :: sizes
            type(batchlas_vector_view) :: batchlas_vector_view_with_active
        end function
        function batchlas_as_row(view) bind(c, name="batchlas_as_row")
            import
            type(batchlas_vector_view), value :: view
            type(batchlas_view) :: batchlas_as_row
        end function
        function batchlas_as_column(view) bind(c, name="batchlas_as_column")
            import
            type(batchlas_vector_view), value :: view
            type(batchlas_view) :: batchlas_as_column
        end function
    end interface
    interface batchlas_view_strided
        function batchlas_view_strided(data, rows, cols, batch, ld, stride) bind(c, &
            name="batchlas_view_strided")
            import
            type(batchlas_ptr), value :: data
            integer(c_int64_t), value :: rows, cols
            type(batchlas_batch_tag), value :: batch
            type(batchlas_ld_tag), value :: ld
            type(batchlas_stride_tag), value :: stride
            type(batchlas_view) :: batchlas_view_strided
        end function
        module procedure batchlas_view_strided_1, batchlas_view_strided_2, batchlas_view_strided_3
    end interface
    private :: batchlas_view_strided_1, batchlas_view_strided_2, batchlas_view_strided_3
    interface batchlas_view_packed
        function batchlas_view_packed(data, rows, cols, batch) bind(c, name="batchlas_view_packed")
            import
            type(batchlas_ptr), value :: data
            integer(c_int64_t), value :: rows, cols
            type(batchlas_batch_tag), value :: batch
            type(batchlas_view) :: batchlas_view_packed
        end function
        module procedure batchlas_view_packed_1, batchlas_view_packed_2, batchlas_view_packed_3
    end interface
    private :: batchlas_view_packed_1, batchlas_view_packed_2, batchlas_view_packed_3
    interface batchlas_view_in_span
        function batchlas_view_in_span(span, rows, cols, batch, ld, stride) bind(c, &
            name="batchlas_view_in_span")
            import
            type(batchlas_span), value :: span
            integer(c_int64_t), value :: rows, cols
            type(batchlas_batch_tag), value :: batch
            type(batchlas_ld_tag), value :: ld
            type(batchlas_stride_tag), value :: stride
            type(batchlas_view) :: batchlas_view_in_span
        end function
        module procedure batchlas_view_in_span_1, batchlas_view_in_span_2, batchlas_view_in_span_3
    end interface
    private :: batchlas_view_in_span_1, batchlas_view_in_span_2, batchlas_view_in_span_3
    interface batchlas_view_of_pointers
        function batchlas_view_of_pointers(pointers, rows, cols, batch, ld) bind(c, &
            name="batchlas_view_of_pointers")
            import
            type(batchlas_ptrs), value :: pointers
            integer(c_int64_t), value :: rows, cols
            type(batchlas_batch_tag), value :: batch
            type(batchlas_ld_tag), value :: ld
            type(batchlas_view) :: batchlas_view_of_pointers
        end function
        module procedure batchlas_view_of_pointers_1, batchlas_view_of_pointers_2, batchlas_view_of_pointers_3
    end interface
    private :: batchlas_view_of_pointers_1, batchlas_view_of_pointers_2, batchlas_view_of_pointers_3
    interface batchlas_view_of_offsets
        function batchlas_view_of_offsets(entries, offsets, rows, cols, batch, ld) bind(c, &
            name="batchlas_view_of_offsets")
            import
            type(batchlas_span), value :: entries
            type(c_ptr), value :: offsets
            integer(c_int64_t), value :: rows, cols
            type(batchlas_batch_tag), value :: batch
            type(batchlas_ld_tag), value :: ld
            type(batchlas_view) :: batchlas_view_of_offsets
        end function
        module procedure batchlas_view_of_offsets_1, batchlas_view_of_offsets_2, batchlas_view_of_offsets_3
    end interface
    private :: batchlas_view_of_offsets_1, batchlas_view_of_offsets_2, batchlas_view_of_offsets_3
    interface batchlas_view_row
        function batchlas_view_row(view, row, cols) bind(c, name="batchlas_view_row")
            import
            type(batchlas_view), value :: view
            integer(c_int64_t), value :: row
            type(batchlas_slice), value :: cols
            type(batchlas_vector_view) :: batchlas_view_row
        end function
        module procedure batchlas_view_row_1
    end interface
    private :: batchlas_view_row_1
    interface batchlas_view_column
        function batchlas_view_column(view, rows, col) bind(c, name="batchlas_view_column")
            import
            type(batchlas_view), value :: view
            type(batchlas_slice), value :: rows
            integer(c_int64_t), value :: col
            type(batchlas_vector_view) :: batchlas_view_column
        end function
        module procedure batchlas_view_column_1
    end interface
    private :: batchlas_view_column_1
    interface batchlas_view_leading
        function batchlas_view_leading(view, rows, cols, ld, stride) bind(c, name="batchlas_view_leading")
            import
            type(batchlas_view), value :: view
            integer(c_int64_t), value :: rows, cols
            type(batchlas_ld_tag), value :: ld
            type(batchlas_stride_tag), value :: stride
            type(batchlas_view) :: batchlas_view_leading
        end function
        module procedure batchlas_view_leading_1, batchlas_view_leading_2, batchlas_view_leading_3
    end interface
    private :: batchlas_view_leading_1, batchlas_view_leading_2, batchlas_view_leading_3
    interface batchlas_view_item
        function batchlas_view_item(view, item) bind(c, name="batchlas_view_item")
            import
            type(batchlas_view), value :: view
            integer(c_int64_t), value :: item
            type(batchlas_view) :: batchlas_view_item
        end function
        module procedure batchlas_view_item_1
    end interface
    private :: batchlas_view_item_1
    interface batchlas_view_at
        function batchlas_view_at(view, row, col, item) bind(c, name="batchlas_view_at")
            import
            type(batchlas_view), value :: view
            integer(c_int64_t), value :: row, col, item
            type(c_ptr) :: batchlas_view_at
        end function
        module procedure batchlas_view_at_1, batchlas_view_at_2, batchlas_view_at_3, batchlas_view_at_4, &
            batchlas_view_at_5, batchlas_view_at_6, batchlas_view_at_7
    end interface
    private :: batchlas_view_at_1, batchlas_view_at_2, batchlas_view_at_3, batchlas_view_at_4, &
            batchlas_view_at_5, batchlas_view_at_6, batchlas_view_at_7
    interface batchlas_vector_view_strided
        function batchlas_vector_view_strided(data, size, batch, inc, stride) bind(c, &
            name="batchlas_vector_view_strided")
            import
            type(batchlas_ptr), value :: data
            integer(c_int64_t), value :: size
            type(batchlas_batch_tag), value :: batch
            type(batchlas_inc_tag), value :: inc
            type(batchlas_stride_tag), value :: stride
            type(batchlas_vector_view) :: batchlas_vector_view_strided
        end function
        module procedure batchlas_vector_view_strided_1
    end interface
    private :: batchlas_vector_view_strided_1
    interface batchlas_vector_view_packed
        function batchlas_vector_view_packed(data, size, batch) bind(c, name="batchlas_vector_view_packed")
            import
            type(batchlas_ptr), value :: data
            integer(c_int64_t), value :: size
            type(batchlas_batch_tag), value :: batch
            type(batchlas_vector_view) :: batchlas_vector_view_packed
        end function
        module procedure batchlas_vector_view_packed_1
    end interface
    private :: batchlas_vector_view_packed_1
    interface batchlas_vector_view_of_pointers
        function batchlas_vector_view_of_pointers(pointers, size, batch, inc) bind(c, &
            name="batchlas_vector_view_of_pointers")
            import
            type(batchlas_ptrs), value :: pointers
            integer(c_int64_t), value :: size
            type(batchlas_batch_tag), value :: batch
            type(batchlas_inc_tag), value :: inc
            type(batchlas_vector_view) :: batchlas_vector_view_of_pointers
        end function
        module procedure batchlas_vector_view_of_pointers_1
    end interface
    private :: batchlas_vector_view_of_pointers_1
    interface batchlas_vector_view_of_offsets
        function batchlas_vector_view_of_offsets(entries, offsets, size, batch, inc) bind(c, &
            name="batchlas_vector_view_of_offsets")
            import
            type(batchlas_span), value :: entries
            type(c_ptr), value :: offsets
            integer(c_int64_t), value :: size
            type(batchlas_batch_tag), value :: batch
            type(batchlas_inc_tag), value :: inc
            type(batchlas_vector_view) :: batchlas_vector_view_of_offsets
        end function
        module procedure batchlas_vector_view_of_offsets_1
    end interface
    private :: batchlas_vector_view_of_offsets_1
    interface batchlas_vector_view_item
        function batchlas_vector_view_item(view, item) bind(c, name="batchlas_vector_view_item")
            import
            type(batchlas_vector_view), value :: view
            integer(c_int64_t), value :: item
            type(batchlas_vector_view) :: batchlas_vector_view_item
        end function
        module procedure batchlas_vector_view_item_1
    end interface
    private :: batchlas_vector_view_item_1
    interface batchlas_vector_view_at
        function batchlas_vector_view_at(view, index, item) bind(c, name="batchlas_vector_view_at")
            import
            type(batchlas_vector_view), value :: view
            integer(c_int64_t), value :: index, item
            type(c_ptr) :: batchlas_vector_view_at
        end function
        module procedure batchlas_vector_view_at_1, batchlas_vector_view_at_2, batchlas_vector_view_at_3
    end interface
    private :: batchlas_vector_view_at_1, batchlas_vector_view_at_2, batchlas_vector_view_at_3

    ! queue.h
    enum, bind(c)
        enumerator :: BATCHLAS_ROUTE_AUTO = 301
        enumerator :: BATCHLAS_ROUTE_OWN
        enumerator :: BATCHLAS_ROUTE_VENDOR
        enumerator :: BATCHLAS_ROUTE_VENDOR_POINTERS
    end enum
    interface
        function batchlas_queue_create_default(queue) bind(c, name="batchlas_queue_create_default")
            import
            type(c_ptr), intent(inout) :: queue
            integer(c_int) :: batchlas_queue_create_default
        end function
        function batchlas_queue_create_cuda(queue, device) bind(c, name="batchlas_queue_create_cuda")
            import
            type(c_ptr), intent(inout) :: queue
            integer(c_int), value :: device
            integer(c_int) :: batchlas_queue_create_cuda
        end function
        function batchlas_queue_create_host(queue) bind(c, name="batchlas_queue_create_host")
            import
            type(c_ptr), intent(inout) :: queue
            integer(c_int) :: batchlas_queue_create_host
        end function
        subroutine batchlas_queue_destroy(queue) bind(c, name="batchlas_queue_destroy")
            import
            type(c_ptr), value :: queue
        end subroutine
        function batchlas_queue_wait(queue) bind(c, name="batchlas_queue_wait")
            import
            type(c_ptr), value :: queue
            integer(c_int) :: batchlas_queue_wait
        end function
        function batchlas_queue_check(queue) bind(c, name="batchlas_queue_check")
            import
            type(c_ptr), value :: queue
            integer(c_int) :: batchlas_queue_check
        end function
        function batchlas_queue_device(queue) bind(c, name="batchlas_queue_device")
            import
            type(c_ptr), value :: queue
            integer(c_int) :: batchlas_queue_device
        end function
        function batchlas_queue_stream(queue) bind(c, name="batchlas_queue_stream")
            import
            type(c_ptr), value :: queue
            type(c_ptr) :: batchlas_queue_stream
        end function
        function batchlas_queue_set_shared_memory(queue, memory) bind(c, &
            name="batchlas_queue_set_shared_memory")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: memory
            integer(c_int) :: batchlas_queue_set_shared_memory
        end function
        function batchlas_queue_set_route(queue, route) bind(c, name="batchlas_queue_set_route")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: route
            integer(c_int) :: batchlas_queue_set_route
        end function
        function batchlas_queue_last_route_c(queue) bind(c, name="batchlas_queue_last_route")
            import
            type(c_ptr), value :: queue
            type(c_ptr) :: batchlas_queue_last_route_c
        end function
        function batchlas_queue_set_workspace_cap(queue, bytes) bind(c, &
            name="batchlas_queue_set_workspace_cap")
            import
            type(c_ptr), value :: queue
            integer(c_size_t), value :: bytes
            integer(c_int) :: batchlas_queue_set_workspace_cap
        end function
        function batchlas_queue_set_workspace(queue, buffer, bytes) bind(c, &
            name="batchlas_queue_set_workspace")
            import
            type(c_ptr), value :: queue, buffer
            integer(c_size_t), value :: bytes
            integer(c_int) :: batchlas_queue_set_workspace
        end function
        function batchlas_queue_workspace_bytes(queue) bind(c, name="batchlas_queue_workspace_bytes")
            import
            type(c_ptr), value :: queue
            integer(c_size_t) :: batchlas_queue_workspace_bytes
        end function
        function batchlas_queue_begin_sizing(queue) bind(c, name="batchlas_queue_begin_sizing")
            import
            type(c_ptr), value :: queue
            integer(c_int) :: batchlas_queue_begin_sizing
        end function
        function batchlas_queue_end_sizing(queue, bytes) bind(c, name="batchlas_queue_end_sizing")
            import
            type(c_ptr), value :: queue
            integer(c_size_t), intent(inout) :: bytes
            integer(c_int) :: batchlas_queue_end_sizing
        end function
    end interface
    interface batchlas_queue_wrap_stream
        function batchlas_queue_wrap_stream(queue, device, stream) bind(c, name="batchlas_queue_wrap_stream")
            import
            type(c_ptr), intent(inout) :: queue
            integer(c_int), value :: device
            type(c_ptr), value :: stream
            integer(c_int) :: batchlas_queue_wrap_stream
        end function
        module procedure batchlas_queue_wrap_stream_1
    end interface
    private :: batchlas_queue_wrap_stream_1

    ! owner.h
    type, bind(c) :: batchlas_matrix
        type(batchlas_view) :: view = batchlas_view()
        type(c_ptr) :: storage = c_null_ptr
    end type
    type, bind(c) :: batchlas_vector
        type(batchlas_vector_view) :: view = batchlas_vector_view()
        type(c_ptr) :: storage = c_null_ptr
    end type
    type, bind(c) :: batchlas_matrix_options
        integer(c_int) :: memory = 0
        integer(c_int64_t) :: ld = 0
        integer(c_int64_t) :: stride = 0
    end type
    type, bind(c) :: batchlas_vector_options
        integer(c_int) :: memory = 0
        integer(c_int64_t) :: inc = 0
        integer(c_int64_t) :: stride = 0
    end type
    interface
        function batchlas_matrix_create_unpadded(queue, type, rows, cols, options) bind(c, &
            name="batchlas_matrix_create_unpadded")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: type
            type(batchlas_span), value :: rows, cols
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_create_unpadded
        end function
        function batchlas_matrix_copy_of(queue, source, options) bind(c, name="batchlas_matrix_copy_of")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: source
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_copy_of
        end function
        function batchlas_matrix_clone(queue, matrix) bind(c, name="batchlas_matrix_clone")
            import
            type(c_ptr), value :: queue
            type(batchlas_matrix), intent(in) :: matrix
            type(batchlas_matrix) :: batchlas_matrix_clone
        end function
        function batchlas_matrix_astype(queue, source, type, options) bind(c, name="batchlas_matrix_astype")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: source
            integer(c_int), value :: type
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_astype
        end function
        function batchlas_matrix_astype_items(queue, source, type, items, options) bind(c, &
            name="batchlas_matrix_astype_items")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: source
            integer(c_int), value :: type
            type(batchlas_span), value :: items
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_astype_items
        end function
        function batchlas_matrix_to_row_major(queue, source, options) bind(c, &
            name="batchlas_matrix_to_row_major")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: source
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_to_row_major
        end function
        function batchlas_matrix_to_column_major(queue, source, pitch, options) bind(c, &
            name="batchlas_matrix_to_column_major")
            import
            type(c_ptr), value :: queue
            type(batchlas_matrix), intent(in) :: source
            type(batchlas_ld_tag), value :: pitch
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_to_column_major
        end function
        function batchlas_matrix_set_active(queue, matrix, rows, cols) bind(c, &
            name="batchlas_matrix_set_active")
            import
            type(c_ptr), value :: queue
            type(batchlas_matrix), intent(inout) :: matrix
            type(batchlas_span), value :: rows, cols
            integer(c_int) :: batchlas_matrix_set_active
        end function
        subroutine batchlas_matrix_free(matrix) bind(c, name="batchlas_matrix_free")
            import
            type(batchlas_matrix), intent(inout) :: matrix
        end subroutine
        function batchlas_vector_create_unpadded(queue, type, sizes, options) bind(c, &
            name="batchlas_vector_create_unpadded")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: type
            type(batchlas_span), value :: sizes
            type(batchlas_vector_options), intent(in), optional :: options
            type(batchlas_vector) :: batchlas_vector_create_unpadded
        end function
        function batchlas_vector_copy_of(queue, source, options) bind(c, name="batchlas_vector_copy_of")
            import
            type(c_ptr), value :: queue
            type(batchlas_vector_view), value :: source
            type(batchlas_vector_options), intent(in), optional :: options
            type(batchlas_vector) :: batchlas_vector_copy_of
        end function
        function batchlas_vector_clone(queue, vector) bind(c, name="batchlas_vector_clone")
            import
            type(c_ptr), value :: queue
            type(batchlas_vector), intent(in) :: vector
            type(batchlas_vector) :: batchlas_vector_clone
        end function
        function batchlas_vector_astype(queue, source, type, options) bind(c, name="batchlas_vector_astype")
            import
            type(c_ptr), value :: queue
            type(batchlas_vector_view), value :: source
            integer(c_int), value :: type
            type(batchlas_vector_options), intent(in), optional :: options
            type(batchlas_vector) :: batchlas_vector_astype
        end function
        subroutine batchlas_vector_free(vector) bind(c, name="batchlas_vector_free")
            import
            type(batchlas_vector), intent(inout) :: vector
        end subroutine
    end interface
    interface batchlas_matrix_create
        function batchlas_matrix_create(queue, type, rows, cols, batch, options) bind(c, &
            name="batchlas_matrix_create")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: type
            integer(c_int64_t), value :: rows, cols
            type(batchlas_batch_tag), value :: batch
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_create
        end function
        module procedure batchlas_matrix_create_1, batchlas_matrix_create_2, batchlas_matrix_create_3
    end interface
    private :: batchlas_matrix_create_1, batchlas_matrix_create_2, batchlas_matrix_create_3
    interface batchlas_matrix_at
        function batchlas_matrix_at(matrix, row, col, item) bind(c, name="batchlas_matrix_at")
            import
            type(batchlas_matrix), intent(in) :: matrix
            integer(c_int64_t), value :: row, col, item
            type(c_ptr) :: batchlas_matrix_at
        end function
        module procedure batchlas_matrix_at_1, batchlas_matrix_at_2, batchlas_matrix_at_3, &
            batchlas_matrix_at_4, batchlas_matrix_at_5, batchlas_matrix_at_6, batchlas_matrix_at_7
    end interface
    private :: batchlas_matrix_at_1, batchlas_matrix_at_2, batchlas_matrix_at_3, batchlas_matrix_at_4, &
            batchlas_matrix_at_5, batchlas_matrix_at_6, batchlas_matrix_at_7
    interface batchlas_vector_create
        function batchlas_vector_create(queue, type, size, batch, options) bind(c, &
            name="batchlas_vector_create")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: type
            integer(c_int64_t), value :: size
            type(batchlas_batch_tag), value :: batch
            type(batchlas_vector_options), intent(in), optional :: options
            type(batchlas_vector) :: batchlas_vector_create
        end function
        module procedure batchlas_vector_create_1
    end interface
    private :: batchlas_vector_create_1

    ! elementwise.h
    type, bind(c) :: batchlas_add_options
        integer(c_int) :: trans_a = 0
        type(batchlas_vector_view) :: alphas = batchlas_vector_view()
        type(batchlas_vector_view) :: betas = batchlas_vector_view()
    end type
    enum, bind(c)
        enumerator :: BATCHLAS_NORM_FROBENIUS = 331
        enumerator :: BATCHLAS_NORM_ONE
        enumerator :: BATCHLAS_NORM_INFINITY
        enumerator :: BATCHLAS_NORM_MAX
        enumerator :: BATCHLAS_NORM_TWO
    end enum
    type, bind(c) :: batchlas_norm_options
        integer(c_int) :: kind = 0
    end type
    type, bind(c) :: batchlas_column_dots_options
        logical(c_bool) :: unconjugated = .false.
    end type
    interface
        function batchlas_copy(queue, from, to) bind(c, name="batchlas_copy")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: from, to
            integer(c_int) :: batchlas_copy
        end function
        function batchlas_transpose(queue, from, to) bind(c, name="batchlas_transpose")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: from, to
            integer(c_int) :: batchlas_transpose
        end function
        function batchlas_conj_transpose(queue, from, to) bind(c, name="batchlas_conj_transpose")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: from, to
            integer(c_int) :: batchlas_conj_transpose
        end function
        function batchlas_scale(queue, alpha, a) bind(c, name="batchlas_scale")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha
            type(batchlas_view), value :: a
            integer(c_int) :: batchlas_scale
        end function
        function batchlas_add(queue, alpha, a, beta, b, options) bind(c, name="batchlas_add")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha, beta
            type(batchlas_view), value :: a, b
            type(batchlas_add_options), intent(in), optional :: options
            integer(c_int) :: batchlas_add
        end function
        function batchlas_scale_rows(queue, factors, a) bind(c, name="batchlas_scale_rows")
            import
            type(c_ptr), value :: queue
            type(batchlas_vector_view), value :: factors
            type(batchlas_view), value :: a
            integer(c_int) :: batchlas_scale_rows
        end function
        function batchlas_scale_columns(queue, factors, a) bind(c, name="batchlas_scale_columns")
            import
            type(c_ptr), value :: queue
            type(batchlas_vector_view), value :: factors
            type(batchlas_view), value :: a
            integer(c_int) :: batchlas_scale_columns
        end function
        function batchlas_multiply_entries(queue, a, b, c) bind(c, name="batchlas_multiply_entries")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b, c
            integer(c_int) :: batchlas_multiply_entries
        end function
        function batchlas_divide_entries(queue, a, b, c) bind(c, name="batchlas_divide_entries")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b, c
            integer(c_int) :: batchlas_divide_entries
        end function
        function batchlas_triangularize(queue, a, uplo, diag) bind(c, name="batchlas_triangularize")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            integer(c_int), value :: uplo, diag
            integer(c_int) :: batchlas_triangularize
        end function
        function batchlas_symmetrize(queue, a, uplo) bind(c, name="batchlas_symmetrize")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            integer(c_int), value :: uplo
            integer(c_int) :: batchlas_symmetrize
        end function
        function batchlas_hermitize(queue, a, uplo) bind(c, name="batchlas_hermitize")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            integer(c_int), value :: uplo
            integer(c_int) :: batchlas_hermitize
        end function
        function batchlas_norm(queue, a, norms, options) bind(c, name="batchlas_norm")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: norms
            type(batchlas_norm_options), intent(in), optional :: options
            integer(c_int) :: batchlas_norm
        end function
        function batchlas_column_norms(queue, a, norms) bind(c, name="batchlas_column_norms")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: norms
            integer(c_int) :: batchlas_column_norms
        end function
        function batchlas_column_dots(queue, a, b, dots, options) bind(c, name="batchlas_column_dots")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b
            type(batchlas_vector_view), value :: dots
            type(batchlas_column_dots_options), intent(in), optional :: options
            integer(c_int) :: batchlas_column_dots
        end function
    end interface

    ! fill.h
    enum, bind(c)
        enumerator :: BATCHLAS_GENERAL = 321
        enumerator :: BATCHLAS_HERMITIAN
        enumerator :: BATCHLAS_TRIANGULAR
    end enum
    type, bind(c) :: batchlas_random_options
        integer(c_int) :: structure = 0
        integer(c_int) :: uplo = 0
        integer(c_int) :: diag = 0
        integer(c_int64_t) :: first_item = 0
    end type
    type, bind(c) :: batchlas_spectrum_options
        integer(c_int) :: structure = 0
        integer(c_int64_t) :: first_item = 0
    end type
    interface
        function batchlas_fill(queue, a, value) bind(c, name="batchlas_fill")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_scalar), value :: value
            integer(c_int) :: batchlas_fill
        end function
        function batchlas_fill_identity(queue, a) bind(c, name="batchlas_fill_identity")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            integer(c_int) :: batchlas_fill_identity
        end function
        function batchlas_fill_tridiagonal(queue, a, below, diagonal, above) bind(c, &
            name="batchlas_fill_tridiagonal")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_scalar), value :: below, diagonal, above
            integer(c_int) :: batchlas_fill_tridiagonal
        end function
        function batchlas_fill_triangular(queue, a, uplo, diagonal, value) bind(c, &
            name="batchlas_fill_triangular")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            integer(c_int), value :: uplo
            type(batchlas_scalar), value :: diagonal, value
            integer(c_int) :: batchlas_fill_triangular
        end function
        function batchlas_fill_random(queue, a, seed, options) bind(c, name="batchlas_fill_random")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            integer(c_int64_t), value :: seed
            type(batchlas_random_options), intent(in), optional :: options
            integer(c_int) :: batchlas_fill_random
        end function
        function batchlas_fill_spectrum(queue, a, spectrum, seed, options) bind(c, &
            name="batchlas_fill_spectrum")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: spectrum
            integer(c_int64_t), value :: seed
            type(batchlas_spectrum_options), intent(in), optional :: options
            integer(c_int) :: batchlas_fill_spectrum
        end function
        function batchlas_fill_conditioned(queue, a, condition, seed, options) bind(c, &
            name="batchlas_fill_conditioned")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            real(c_double), value :: condition
            integer(c_int64_t), value :: seed
            type(batchlas_spectrum_options), intent(in), optional :: options
            integer(c_int) :: batchlas_fill_conditioned
        end function
    end interface
    interface batchlas_fill_diagonal
        function batchlas_fill_diagonal(queue, a, values, offset) bind(c, name="batchlas_fill_diagonal")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: values
            integer(c_int64_t), value :: offset
            integer(c_int) :: batchlas_fill_diagonal
        end function
        module procedure batchlas_fill_diagonal_1
    end interface
    private :: batchlas_fill_diagonal_1

    ! blas.h
    type, bind(c) :: batchlas_gemm_options
        integer(c_int) :: trans_a = 0
        integer(c_int) :: trans_b = 0
        integer(c_int) :: order = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
        type(batchlas_vector_view) :: alphas = batchlas_vector_view()
        type(batchlas_vector_view) :: betas = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_gemm_terms
        type(batchlas_span) :: starts = batchlas_span()
        type(batchlas_span) :: a_items = batchlas_span()
        type(batchlas_span) :: b_items = batchlas_span()
    end type
    type, bind(c) :: batchlas_gemv_options
        integer(c_int) :: trans = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
        type(batchlas_vector_view) :: alphas = batchlas_vector_view()
        type(batchlas_vector_view) :: betas = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_trmm_options
        integer(c_int) :: side = 0
        integer(c_int) :: uplo = 0
        integer(c_int) :: trans = 0
        integer(c_int) :: diag = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_symm_options
        integer(c_int) :: side = 0
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_hemm_options
        integer(c_int) :: side = 0
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_syrk_options
        integer(c_int) :: uplo = 0
        integer(c_int) :: trans = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_herk_options
        integer(c_int) :: uplo = 0
        integer(c_int) :: trans = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_syr2k_options
        integer(c_int) :: uplo = 0
        integer(c_int) :: trans = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_her2k_options
        integer(c_int) :: uplo = 0
        integer(c_int) :: trans = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_gemm(queue, alpha, a, b, beta, c, options) bind(c, name="batchlas_gemm")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha, beta
            type(batchlas_view), value :: a, b, c
            type(batchlas_gemm_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gemm
        end function
        function batchlas_gemm_sum(queue, alpha, a, b, terms, beta, c, options) bind(c, &
            name="batchlas_gemm_sum")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha, beta
            type(batchlas_view), value :: a, b, c
            type(batchlas_gemm_terms), value :: terms
            type(batchlas_gemm_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gemm_sum
        end function
        function batchlas_gemv(queue, alpha, a, x, beta, y, options) bind(c, name="batchlas_gemv")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha, beta
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: x, y
            type(batchlas_gemv_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gemv
        end function
        function batchlas_trmm(queue, alpha, a, b, c, options) bind(c, name="batchlas_trmm")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha
            type(batchlas_view), value :: a, b, c
            type(batchlas_trmm_options), intent(in), optional :: options
            integer(c_int) :: batchlas_trmm
        end function
        function batchlas_symm(queue, alpha, a, b, beta, c, options) bind(c, name="batchlas_symm")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha, beta
            type(batchlas_view), value :: a, b, c
            type(batchlas_symm_options), intent(in), optional :: options
            integer(c_int) :: batchlas_symm
        end function
        function batchlas_hemm(queue, alpha, a, b, beta, c, options) bind(c, name="batchlas_hemm")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha, beta
            type(batchlas_view), value :: a, b, c
            type(batchlas_hemm_options), intent(in), optional :: options
            integer(c_int) :: batchlas_hemm
        end function
        function batchlas_syrk(queue, alpha, a, beta, c, options) bind(c, name="batchlas_syrk")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha, beta
            type(batchlas_view), value :: a, c
            type(batchlas_syrk_options), intent(in), optional :: options
            integer(c_int) :: batchlas_syrk
        end function
        function batchlas_herk(queue, alpha, a, beta, c, options) bind(c, name="batchlas_herk")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha, beta
            type(batchlas_view), value :: a, c
            type(batchlas_herk_options), intent(in), optional :: options
            integer(c_int) :: batchlas_herk
        end function
        function batchlas_syr2k(queue, alpha, a, b, beta, c, options) bind(c, name="batchlas_syr2k")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha, beta
            type(batchlas_view), value :: a, b, c
            type(batchlas_syr2k_options), intent(in), optional :: options
            integer(c_int) :: batchlas_syr2k
        end function
        function batchlas_her2k(queue, alpha, a, b, beta, c, options) bind(c, name="batchlas_her2k")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha, beta
            type(batchlas_view), value :: a, b, c
            type(batchlas_her2k_options), intent(in), optional :: options
            integer(c_int) :: batchlas_her2k
        end function
    end interface

    ! triangular.h
    type, bind(c) :: batchlas_trsm_options
        integer(c_int) :: side = 0
        integer(c_int) :: uplo = 0
        integer(c_int) :: trans = 0
        integer(c_int) :: diag = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_trsm(queue, alpha, a, b, options) bind(c, name="batchlas_trsm")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha
            type(batchlas_view), value :: a, b
            type(batchlas_trsm_options), intent(in), optional :: options
            integer(c_int) :: batchlas_trsm
        end function
    end interface

    ! cholesky.h
    type, bind(c) :: batchlas_potrf_options
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_potrs_options
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_posv_options
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_potrf(queue, a, options) bind(c, name="batchlas_potrf")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_potrf_options), intent(in), optional :: options
            integer(c_int) :: batchlas_potrf
        end function
        function batchlas_potrs(queue, a, b, options) bind(c, name="batchlas_potrs")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b
            type(batchlas_potrs_options), intent(in), optional :: options
            integer(c_int) :: batchlas_potrs
        end function
        function batchlas_posv(queue, a, b, options) bind(c, name="batchlas_posv")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b
            type(batchlas_posv_options), intent(in), optional :: options
            integer(c_int) :: batchlas_posv
        end function
    end interface

    ! lu.h
    type, bind(c) :: batchlas_getrf_options
        type(batchlas_vector_view) :: info = batchlas_vector_view()
        logical(c_bool) :: no_pivoting = .false.
    end type
    type, bind(c) :: batchlas_getri_options
        type(batchlas_vector_view) :: info = batchlas_vector_view()
        logical(c_bool) :: no_pivoting = .false.
    end type
    type, bind(c) :: batchlas_gesv_options
        type(batchlas_vector_view) :: info = batchlas_vector_view()
        logical(c_bool) :: no_pivoting = .false.
    end type
    type, bind(c) :: batchlas_inverse_options
        type(batchlas_vector_view) :: info = batchlas_vector_view()
        logical(c_bool) :: no_pivoting = .false.
    end type
    type, bind(c) :: batchlas_logdet_options
        type(batchlas_vector_view) :: info = batchlas_vector_view()
        logical(c_bool) :: no_pivoting = .false.
    end type
    type, bind(c) :: batchlas_getrs_options
        integer(c_int) :: trans = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_getrf(queue, a, pivots, options) bind(c, name="batchlas_getrf")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: pivots
            type(batchlas_getrf_options), intent(in), optional :: options
            integer(c_int) :: batchlas_getrf
        end function
        function batchlas_getrs(queue, a, pivots, b, options) bind(c, name="batchlas_getrs")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b
            type(batchlas_vector_view), value :: pivots
            type(batchlas_getrs_options), intent(in), optional :: options
            integer(c_int) :: batchlas_getrs
        end function
        function batchlas_getri(queue, a, pivots, options) bind(c, name="batchlas_getri")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: pivots
            type(batchlas_getri_options), intent(in), optional :: options
            integer(c_int) :: batchlas_getri
        end function
        function batchlas_gesv(queue, a, pivots, b, options) bind(c, name="batchlas_gesv")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b
            type(batchlas_vector_view), value :: pivots
            type(batchlas_gesv_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gesv
        end function
        function batchlas_inverse(queue, a, inverse, options) bind(c, name="batchlas_inverse")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, inverse
            type(batchlas_inverse_options), intent(in), optional :: options
            integer(c_int) :: batchlas_inverse
        end function
        function batchlas_logdet(queue, factors, pivots, log_modulus, sign, options) bind(c, &
            name="batchlas_logdet")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: factors
            type(batchlas_vector_view), value :: pivots, log_modulus, sign
            type(batchlas_logdet_options), intent(in), optional :: options
            integer(c_int) :: batchlas_logdet
        end function
    end interface

    ! qr.h
    type, bind(c) :: batchlas_geqrf_options
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_orgqr_options
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_ormqr_options
        integer(c_int) :: side = 0
        integer(c_int) :: trans = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_gels_options
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_geqrf(queue, a, tau, options) bind(c, name="batchlas_geqrf")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: tau
            type(batchlas_geqrf_options), intent(in), optional :: options
            integer(c_int) :: batchlas_geqrf
        end function
        function batchlas_orgqr(queue, a, tau, options) bind(c, name="batchlas_orgqr")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: tau
            type(batchlas_orgqr_options), intent(in), optional :: options
            integer(c_int) :: batchlas_orgqr
        end function
        function batchlas_ormqr(queue, a, tau, c, options) bind(c, name="batchlas_ormqr")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, c
            type(batchlas_vector_view), value :: tau
            type(batchlas_ormqr_options), intent(in), optional :: options
            integer(c_int) :: batchlas_ormqr
        end function
        function batchlas_gels(queue, a, b, options) bind(c, name="batchlas_gels")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b
            type(batchlas_gels_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gels
        end function
    end interface

    ! eigen.h
    type, bind(c) :: batchlas_syev_options
        integer(c_int) :: job = 0
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_syevx_options
        integer(c_int) :: job = 0
        integer(c_int) :: uplo = 0
        integer(c_int64_t) :: first = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
        type(batchlas_vector_view) :: counts = batchlas_vector_view()
        real(c_double) :: low = 0
        real(c_double) :: high = 0
    end type
    enum, bind(c)
        enumerator :: BATCHLAS_AX_LAMBDA_BX = 371
        enumerator :: BATCHLAS_ABX_LAMBDA_X
        enumerator :: BATCHLAS_BAX_LAMBDA_X
    end enum
    type, bind(c) :: batchlas_sygv_options
        integer(c_int) :: job = 0
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
        integer(c_int) :: form = 0
    end type
    type, bind(c) :: batchlas_stev_options
        integer(c_int) :: job = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_syev(queue, a, w, options) bind(c, name="batchlas_syev")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: w
            type(batchlas_syev_options), intent(in), optional :: options
            integer(c_int) :: batchlas_syev
        end function
        function batchlas_syevx(queue, a, w, v, options) bind(c, name="batchlas_syevx")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, v
            type(batchlas_vector_view), value :: w
            type(batchlas_syevx_options), intent(in), optional :: options
            integer(c_int) :: batchlas_syevx
        end function
        function batchlas_sygv(queue, a, b, w, options) bind(c, name="batchlas_sygv")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b
            type(batchlas_vector_view), value :: w
            type(batchlas_sygv_options), intent(in), optional :: options
            integer(c_int) :: batchlas_sygv
        end function
        function batchlas_stev(queue, d, e, w, z, options) bind(c, name="batchlas_stev")
            import
            type(c_ptr), value :: queue
            type(batchlas_vector_view), value :: d, e, w
            type(batchlas_view), value :: z
            type(batchlas_stev_options), intent(in), optional :: options
            integer(c_int) :: batchlas_stev
        end function
    end interface

    ! svd.h
    type, bind(c) :: batchlas_gesvd_options
        integer(c_int) :: job = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
        logical(c_bool) :: full = .false.
        logical(c_bool) :: rotations = .false.
    end type
    type, bind(c) :: batchlas_polar_options
        type(batchlas_view) :: p = batchlas_view()
        logical(c_bool) :: rotation = .false.
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_gelss_options
        real(c_double) :: cutoff = 0
        type(batchlas_vector_view) :: rank = batchlas_vector_view()
        type(batchlas_vector_view) :: singular_values = batchlas_vector_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_pinv_options
        real(c_double) :: cutoff = 0
        type(batchlas_vector_view) :: rank = batchlas_vector_view()
        type(batchlas_vector_view) :: singular_values = batchlas_vector_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_gesvd(queue, a, s, u, vh, options) bind(c, name="batchlas_gesvd")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, u, vh
            type(batchlas_vector_view), value :: s
            type(batchlas_gesvd_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gesvd
        end function
        function batchlas_polar(queue, a, u, options) bind(c, name="batchlas_polar")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, u
            type(batchlas_polar_options), intent(in), optional :: options
            integer(c_int) :: batchlas_polar
        end function
        function batchlas_gelss(queue, a, b, x, options) bind(c, name="batchlas_gelss")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b, x
            type(batchlas_gelss_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gelss
        end function
        function batchlas_pinv(queue, a, inverse, options) bind(c, name="batchlas_pinv")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, inverse
            type(batchlas_pinv_options), intent(in), optional :: options
            integer(c_int) :: batchlas_pinv
        end function
    end interface

    ! function.h
    type, bind(c) :: batchlas_hermitian_power_options
        integer(c_int) :: uplo = 0
        real(c_double) :: floor = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_hermitian_exp_options
        integer(c_int) :: uplo = 0
        real(c_double) :: floor = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_hermitian_log_options
        integer(c_int) :: uplo = 0
        real(c_double) :: floor = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_hermitian_power(queue, a, exponent, result, options) bind(c, &
            name="batchlas_hermitian_power")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, result
            real(c_double), value :: exponent
            type(batchlas_hermitian_power_options), intent(in), optional :: options
            integer(c_int) :: batchlas_hermitian_power
        end function
        function batchlas_hermitian_exp(queue, a, result, options) bind(c, name="batchlas_hermitian_exp")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, result
            type(batchlas_hermitian_exp_options), intent(in), optional :: options
            integer(c_int) :: batchlas_hermitian_exp
        end function
        function batchlas_hermitian_log(queue, a, result, options) bind(c, name="batchlas_hermitian_log")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, result
            type(batchlas_hermitian_log_options), intent(in), optional :: options
            integer(c_int) :: batchlas_hermitian_log
        end function
    end interface

    ! ortho.h
    type, bind(c) :: batchlas_ortho_options
        type(batchlas_view) :: against = batchlas_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_ortho(queue, a, options) bind(c, name="batchlas_ortho")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_ortho_options), intent(in), optional :: options
            integer(c_int) :: batchlas_ortho
        end function
    end interface

    ! csr.h
    type, bind(c) :: batchlas_csr_view
        type(c_ptr) :: values = c_null_ptr
        type(c_ptr) :: offsets = c_null_ptr
        type(c_ptr) :: columns = c_null_ptr
        integer(c_int) :: type = 0
        logical(c_bool) :: read_only = .false.
        logical(c_bool) :: pattern_read_only = .false.
        integer(c_int64_t) :: rows = 0
        integer(c_int64_t) :: cols = 0
        integer(c_int64_t) :: batch = 0
        integer(c_int64_t) :: capacity = 0
        integer(c_int64_t) :: value_stride = 0
        integer(c_int64_t) :: offset_stride = 0
        integer(c_int64_t) :: column_stride = 0
        type(batchlas_error) :: error = batchlas_error()
        integer(c_int32_t) :: base = 0
    end type
    type, bind(c) :: batchlas_csr
        type(batchlas_csr_view) :: view = batchlas_csr_view()
        type(c_ptr) :: storage = c_null_ptr
    end type
    type, bind(c) :: batchlas_csr_layout
        integer(c_int64_t) :: matrix_stride = 0
        integer(c_int64_t) :: offset_stride = 0
        logical(c_bool) :: shared_pattern = .false.
    end type
    type, bind(c) :: batchlas_csr_options
        integer(c_int) :: memory = 0
        type(batchlas_csr_layout) :: layout = batchlas_csr_layout()
    end type
    interface
        function batchlas_csr_view_one_based(view) bind(c, name="batchlas_csr_view_one_based")
            import
            type(batchlas_csr_view), value :: view
            type(batchlas_csr_view) :: batchlas_csr_view_one_based
        end function
        function batchlas_csr_view_items(view, items) bind(c, name="batchlas_csr_view_items")
            import
            type(batchlas_csr_view), value :: view
            type(batchlas_slice), value :: items
            type(batchlas_csr_view) :: batchlas_csr_view_items
        end function
        function batchlas_csr_view_broadcast(item, batch) bind(c, name="batchlas_csr_view_broadcast")
            import
            type(batchlas_csr_view), value :: item
            type(batchlas_batch_tag), value :: batch
            type(batchlas_csr_view) :: batchlas_csr_view_broadcast
        end function
        function batchlas_csr_copy_of(queue, source, options) bind(c, name="batchlas_csr_copy_of")
            import
            type(c_ptr), value :: queue
            type(batchlas_csr_view), value :: source
            type(batchlas_csr_options), intent(in), optional :: options
            type(batchlas_csr) :: batchlas_csr_copy_of
        end function
        function batchlas_csr_astype(queue, source, type, options) bind(c, name="batchlas_csr_astype")
            import
            type(c_ptr), value :: queue
            type(batchlas_csr_view), value :: source
            integer(c_int), value :: type
            type(batchlas_csr_options), intent(in), optional :: options
            type(batchlas_csr) :: batchlas_csr_astype
        end function
        function batchlas_csr_clone(queue, csr) bind(c, name="batchlas_csr_clone")
            import
            type(c_ptr), value :: queue
            type(batchlas_csr), intent(in) :: csr
            type(batchlas_csr) :: batchlas_csr_clone
        end function
        function batchlas_csr_copy(queue, from, to) bind(c, name="batchlas_csr_copy")
            import
            type(c_ptr), value :: queue
            type(batchlas_csr_view), value :: from, to
            integer(c_int) :: batchlas_csr_copy
        end function
        subroutine batchlas_csr_free(csr) bind(c, name="batchlas_csr_free")
            import
            type(batchlas_csr), intent(inout) :: csr
        end subroutine
        function batchlas_csr_validate(queue, view) bind(c, name="batchlas_csr_validate")
            import
            type(c_ptr), value :: queue
            type(batchlas_csr_view), value :: view
            integer(c_int) :: batchlas_csr_validate
        end function
        function batchlas_csr_view_counts(view) bind(c, name="batchlas_csr_view_counts")
            import
            type(batchlas_csr_view), value :: view
            type(batchlas_vector_view) :: batchlas_csr_view_counts
        end function
    end interface
    interface batchlas_csr_view_of
        function batchlas_csr_view_of(values, offsets, columns, rows, cols, capacity, batch, layout) bind(c, &
            name="batchlas_csr_view_of")
            import
            type(batchlas_ptr), value :: values, offsets, columns
            integer(c_int64_t), value :: rows, cols
            type(batchlas_nnz_tag), value :: capacity
            type(batchlas_batch_tag), value :: batch
            type(batchlas_csr_layout), intent(in), optional :: layout
            type(batchlas_csr_view) :: batchlas_csr_view_of
        end function
        module procedure batchlas_csr_view_of_1, batchlas_csr_view_of_2, batchlas_csr_view_of_3
    end interface
    private :: batchlas_csr_view_of_1, batchlas_csr_view_of_2, batchlas_csr_view_of_3
    interface batchlas_csr_view_item
        function batchlas_csr_view_item(view, item) bind(c, name="batchlas_csr_view_item")
            import
            type(batchlas_csr_view), value :: view
            integer(c_int64_t), value :: item
            type(batchlas_csr_view) :: batchlas_csr_view_item
        end function
        module procedure batchlas_csr_view_item_1
    end interface
    private :: batchlas_csr_view_item_1
    interface batchlas_csr_create
        function batchlas_csr_create(queue, type, rows, cols, capacity, batch, options) bind(c, &
            name="batchlas_csr_create")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: type
            integer(c_int64_t), value :: rows, cols
            type(batchlas_nnz_tag), value :: capacity
            type(batchlas_batch_tag), value :: batch
            type(batchlas_csr_options), intent(in), optional :: options
            type(batchlas_csr) :: batchlas_csr_create
        end function
        module procedure batchlas_csr_create_1, batchlas_csr_create_2, batchlas_csr_create_3
    end interface
    private :: batchlas_csr_create_1, batchlas_csr_create_2, batchlas_csr_create_3

    ! sparse.h
    type, bind(c) :: batchlas_spmm_options
        integer(c_int) :: trans_a = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
        type(batchlas_vector_view) :: alphas = batchlas_vector_view()
        type(batchlas_vector_view) :: betas = batchlas_vector_view()
        integer(c_int) :: trans_b = 0
    end type
    type, bind(c) :: batchlas_sparsify_options
        real(c_double) :: threshold = 0
        logical(c_bool) :: keep_nonzeros = .false.
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_csr_random_options
        real(c_double) :: boost = 0
        integer(c_int64_t) :: first_item = 0
    end type
    interface
        function batchlas_spmm(queue, alpha, a, b, beta, c, options) bind(c, name="batchlas_spmm")
            import
            type(c_ptr), value :: queue
            type(batchlas_scalar), value :: alpha, beta
            type(batchlas_csr_view), value :: a
            type(batchlas_view), value :: b, c
            type(batchlas_spmm_options), intent(in), optional :: options
            integer(c_int) :: batchlas_spmm
        end function
        function batchlas_csr_lookup(queue, a, rows, cols, items, values) bind(c, name="batchlas_csr_lookup")
            import
            type(c_ptr), value :: queue
            type(batchlas_csr_view), value :: a
            type(batchlas_span), value :: rows, cols, items, values
            integer(c_int) :: batchlas_csr_lookup
        end function
        function batchlas_csr_from_dense(queue, dense, sparsify, options) bind(c, &
            name="batchlas_csr_from_dense")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: dense
            type(batchlas_sparsify_options), intent(in), optional :: sparsify
            type(batchlas_csr_options), intent(in), optional :: options
            type(batchlas_csr) :: batchlas_csr_from_dense
        end function
        function batchlas_sparsify(queue, dense, sparse, options) bind(c, name="batchlas_sparsify")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: dense
            type(batchlas_csr_view), value :: sparse
            type(batchlas_sparsify_options), intent(in), optional :: options
            integer(c_int) :: batchlas_sparsify
        end function
        function batchlas_matrix_from_csr(queue, sparse, options) bind(c, name="batchlas_matrix_from_csr")
            import
            type(c_ptr), value :: queue
            type(batchlas_csr_view), value :: sparse
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_from_csr
        end function
        function batchlas_densify(queue, sparse, dense) bind(c, name="batchlas_densify")
            import
            type(c_ptr), value :: queue
            type(batchlas_csr_view), value :: sparse
            type(batchlas_view), value :: dense
            integer(c_int) :: batchlas_densify
        end function
    end interface
    interface batchlas_csr_random_hermitian
        function batchlas_csr_random_hermitian(queue, type, n, density, batch, seed, random, options) bind(c, &
            name="batchlas_csr_random_hermitian")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: type
            integer(c_int64_t), value :: n, seed
            real(c_double), value :: density
            type(batchlas_batch_tag), value :: batch
            type(batchlas_csr_random_options), intent(in), optional :: random
            type(batchlas_csr_options), intent(in), optional :: options
            type(batchlas_csr) :: batchlas_csr_random_hermitian
        end function
        module procedure batchlas_csr_random_hermitian_1
    end interface
    private :: batchlas_csr_random_hermitian_1

    ! band.h
    type, bind(c) :: batchlas_gtsv_options
        integer(c_int) :: order = 0
        logical(c_bool) :: periodic = .false.
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_gbtrf_options
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_gttrf_options
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_gbtrs_options
        integer(c_int) :: trans = 0
        integer(c_int) :: order = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_gttrs_options
        integer(c_int) :: trans = 0
        integer(c_int) :: order = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_gbsv_options
        integer(c_int) :: order = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_pbtrf_options
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_pbtrs_options
        integer(c_int) :: uplo = 0
        integer(c_int) :: order = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_pbsv_options
        integer(c_int) :: uplo = 0
        integer(c_int) :: order = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_csr_to_band_options
        logical(c_bool) :: drop_outside = .false.
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_gtsv(queue, dl, d, du, b, options) bind(c, name="batchlas_gtsv")
            import
            type(c_ptr), value :: queue
            type(batchlas_vector_view), value :: dl, d, du
            type(batchlas_view), value :: b
            type(batchlas_gtsv_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gtsv
        end function
        function batchlas_gttrf(queue, dl, d, du, du2, pivots, options) bind(c, name="batchlas_gttrf")
            import
            type(c_ptr), value :: queue
            type(batchlas_vector_view), value :: dl, d, du, du2, pivots
            type(batchlas_gttrf_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gttrf
        end function
        function batchlas_gttrs(queue, dl, d, du, du2, pivots, b, options) bind(c, name="batchlas_gttrs")
            import
            type(c_ptr), value :: queue
            type(batchlas_vector_view), value :: dl, d, du, du2, pivots
            type(batchlas_view), value :: b
            type(batchlas_gttrs_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gttrs
        end function
        function batchlas_gbtrf(queue, kl, ku, ab, pivots, options) bind(c, name="batchlas_gbtrf")
            import
            type(c_ptr), value :: queue
            type(batchlas_kl_tag), value :: kl
            type(batchlas_ku_tag), value :: ku
            type(batchlas_view), value :: ab
            type(batchlas_vector_view), value :: pivots
            type(batchlas_gbtrf_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gbtrf
        end function
        function batchlas_gbtrs(queue, kl, ku, ab, pivots, b, options) bind(c, name="batchlas_gbtrs")
            import
            type(c_ptr), value :: queue
            type(batchlas_kl_tag), value :: kl
            type(batchlas_ku_tag), value :: ku
            type(batchlas_view), value :: ab, b
            type(batchlas_vector_view), value :: pivots
            type(batchlas_gbtrs_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gbtrs
        end function
        function batchlas_gbsv(queue, kl, ku, ab, pivots, b, options) bind(c, name="batchlas_gbsv")
            import
            type(c_ptr), value :: queue
            type(batchlas_kl_tag), value :: kl
            type(batchlas_ku_tag), value :: ku
            type(batchlas_view), value :: ab, b
            type(batchlas_vector_view), value :: pivots
            type(batchlas_gbsv_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gbsv
        end function
        function batchlas_pbtrf(queue, ab, options) bind(c, name="batchlas_pbtrf")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: ab
            type(batchlas_pbtrf_options), intent(in), optional :: options
            integer(c_int) :: batchlas_pbtrf
        end function
        function batchlas_pbtrs(queue, ab, b, options) bind(c, name="batchlas_pbtrs")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: ab, b
            type(batchlas_pbtrs_options), intent(in), optional :: options
            integer(c_int) :: batchlas_pbtrs
        end function
        function batchlas_pbsv(queue, ab, b, options) bind(c, name="batchlas_pbsv")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: ab, b
            type(batchlas_pbsv_options), intent(in), optional :: options
            integer(c_int) :: batchlas_pbsv
        end function
        function batchlas_csr_to_band(queue, sparse, kl, ku, ab, options) bind(c, name="batchlas_csr_to_band")
            import
            type(c_ptr), value :: queue
            type(batchlas_csr_view), value :: sparse
            type(batchlas_kl_tag), value :: kl
            type(batchlas_ku_tag), value :: ku
            type(batchlas_view), value :: ab
            type(batchlas_csr_to_band_options), intent(in), optional :: options
            integer(c_int) :: batchlas_csr_to_band
        end function
    end interface

    ! iterative.h
    type, bind(c) :: batchlas_product_request
        type(batchlas_view) :: x = batchlas_view()
        type(batchlas_view) :: y = batchlas_view()
        integer(c_int64_t) :: first_item = 0
        type(batchlas_vector_view) :: wanted = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_callback
        type(c_funptr) :: multiply = c_null_funptr
        type(c_ptr) :: context = c_null_ptr
        integer(c_int) :: type = 0
        integer(c_int64_t) :: n = 0
        integer(c_int64_t) :: batch = 0
    end type
    type, bind(c) :: batchlas_operator
        type(batchlas_csr_view) :: sparse = batchlas_csr_view()
        type(batchlas_view) :: dense = batchlas_view()
        type(batchlas_callback) :: callback = batchlas_callback()
    end type
    enum, bind(c)
        enumerator :: BATCHLAS_JACOBI = 341
        enumerator :: BATCHLAS_ILU
        enumerator :: BATCHLAS_IC
    end enum
    type, bind(c) :: batchlas_preconditioner_options
        integer(c_int) :: kind = 0
        integer(c_int32_t) :: block_size = 0
        type(batchlas_span) :: block_sizes = batchlas_span()
        integer(c_int32_t) :: level = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_preconditioner_refresh_options
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_preconditioner_apply_options
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_krylov_options
        real(c_double) :: relative_tolerance = 0
        real(c_double) :: absolute_tolerance = 0
        integer(c_int32_t) :: most_steps = 0
        integer(c_int32_t) :: restart = 0
        logical(c_bool) :: guess = .false.
        logical(c_bool) :: jacobi = .false.
        type(c_ptr) :: preconditioner = c_null_ptr
        type(batchlas_vector_view) :: steps = batchlas_vector_view()
        type(batchlas_vector_view) :: residuals = batchlas_vector_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_cg_options
        real(c_double) :: relative_tolerance = 0
        real(c_double) :: absolute_tolerance = 0
        integer(c_int32_t) :: most_steps = 0
        integer(c_int32_t) :: restart = 0
        logical(c_bool) :: guess = .false.
        logical(c_bool) :: jacobi = .false.
        type(c_ptr) :: preconditioner = c_null_ptr
        type(batchlas_vector_view) :: steps = batchlas_vector_view()
        type(batchlas_vector_view) :: residuals = batchlas_vector_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_bicgstab_options
        real(c_double) :: relative_tolerance = 0
        real(c_double) :: absolute_tolerance = 0
        integer(c_int32_t) :: most_steps = 0
        integer(c_int32_t) :: restart = 0
        logical(c_bool) :: guess = .false.
        logical(c_bool) :: jacobi = .false.
        type(c_ptr) :: preconditioner = c_null_ptr
        type(batchlas_vector_view) :: steps = batchlas_vector_view()
        type(batchlas_vector_view) :: residuals = batchlas_vector_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_gmres_options
        real(c_double) :: relative_tolerance = 0
        real(c_double) :: absolute_tolerance = 0
        integer(c_int32_t) :: most_steps = 0
        integer(c_int32_t) :: restart = 0
        logical(c_bool) :: guess = .false.
        logical(c_bool) :: jacobi = .false.
        type(c_ptr) :: preconditioner = c_null_ptr
        type(batchlas_vector_view) :: steps = batchlas_vector_view()
        type(batchlas_vector_view) :: residuals = batchlas_vector_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_operator_of_csr(a) bind(c, name="batchlas_operator_of_csr")
            import
            type(batchlas_csr_view), value :: a
            type(batchlas_operator) :: batchlas_operator_of_csr
        end function
        function batchlas_operator_of_dense(a) bind(c, name="batchlas_operator_of_dense")
            import
            type(batchlas_view), value :: a
            type(batchlas_operator) :: batchlas_operator_of_dense
        end function
        function batchlas_preconditioner_create(queue, a, options, preconditioner) bind(c, &
            name="batchlas_preconditioner_create")
            import
            type(c_ptr), value :: queue
            type(batchlas_operator), value :: a
            type(batchlas_preconditioner_options), intent(in), optional :: options
            type(c_ptr), intent(inout) :: preconditioner
            integer(c_int) :: batchlas_preconditioner_create
        end function
        function batchlas_preconditioner_refresh(queue, preconditioner, a, options) bind(c, &
            name="batchlas_preconditioner_refresh")
            import
            type(c_ptr), value :: queue, preconditioner
            type(batchlas_operator), value :: a
            type(batchlas_preconditioner_refresh_options), intent(in), optional :: options
            integer(c_int) :: batchlas_preconditioner_refresh
        end function
        function batchlas_preconditioner_apply(queue, preconditioner, b, x, options) bind(c, &
            name="batchlas_preconditioner_apply")
            import
            type(c_ptr), value :: queue, preconditioner
            type(batchlas_view), value :: b, x
            type(batchlas_preconditioner_apply_options), intent(in), optional :: options
            integer(c_int) :: batchlas_preconditioner_apply
        end function
        subroutine batchlas_preconditioner_destroy(preconditioner) bind(c, &
            name="batchlas_preconditioner_destroy")
            import
            type(c_ptr), value :: preconditioner
        end subroutine
        function batchlas_cg(queue, a, b, x, options) bind(c, name="batchlas_cg")
            import
            type(c_ptr), value :: queue
            type(batchlas_operator), value :: a
            type(batchlas_view), value :: b, x
            type(batchlas_krylov_options), intent(in), optional :: options
            integer(c_int) :: batchlas_cg
        end function
        function batchlas_bicgstab(queue, a, b, x, options) bind(c, name="batchlas_bicgstab")
            import
            type(c_ptr), value :: queue
            type(batchlas_operator), value :: a
            type(batchlas_view), value :: b, x
            type(batchlas_krylov_options), intent(in), optional :: options
            integer(c_int) :: batchlas_bicgstab
        end function
        function batchlas_gmres(queue, a, b, x, options) bind(c, name="batchlas_gmres")
            import
            type(c_ptr), value :: queue
            type(batchlas_operator), value :: a
            type(batchlas_view), value :: b, x
            type(batchlas_krylov_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gmres
        end function
    end interface
    interface batchlas_operator_of_callback
        function batchlas_operator_of_callback(multiply, context, type, n, batch) bind(c, &
            name="batchlas_operator_of_callback")
            import
            type(c_funptr), value :: multiply
            type(c_ptr), value :: context
            integer(c_int), value :: type
            integer(c_int64_t), value :: n
            type(batchlas_batch_tag), value :: batch
            type(batchlas_operator) :: batchlas_operator_of_callback
        end function
        module procedure batchlas_operator_of_callback_1
    end interface
    private :: batchlas_operator_of_callback_1

    ! eigsh.h
    enum, bind(c)
        enumerator :: BATCHLAS_LOWEST = 351
        enumerator :: BATCHLAS_HIGHEST
    end enum
    enum, bind(c)
        enumerator :: BATCHLAS_EIGSH_AUTO = 361
        enumerator :: BATCHLAS_EIGSH_CHEBYSHEV
        enumerator :: BATCHLAS_EIGSH_LOBPCG
        enumerator :: BATCHLAS_EIGSH_DENSE
    end enum
    type, bind(c) :: batchlas_eigsh_options
        integer(c_int) :: which = 0
        integer(c_int) :: job = 0
        integer(c_int) :: method = 0
        real(c_double) :: relative_tolerance = 0
        real(c_double) :: absolute_tolerance = 0
        integer(c_int32_t) :: most_steps = 0
        integer(c_int32_t) :: guard_vectors = 0
        integer(c_int64_t) :: seed = 0
        type(batchlas_view) :: start = batchlas_view()
        type(batchlas_operator) :: b = batchlas_operator()
        type(c_ptr) :: preconditioner = c_null_ptr
        type(batchlas_vector_view) :: steps = batchlas_vector_view()
        type(batchlas_vector_view) :: residuals = batchlas_vector_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_lanczos_options
        type(batchlas_view) :: start = batchlas_view()
        integer(c_int64_t) :: seed = 0
        type(batchlas_view) :: basis = batchlas_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_rayleigh_quotients_options
        type(batchlas_operator) :: b = batchlas_operator()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_eigsh(queue, a, w, v, options) bind(c, name="batchlas_eigsh")
            import
            type(c_ptr), value :: queue
            type(batchlas_operator), value :: a
            type(batchlas_vector_view), value :: w
            type(batchlas_view), value :: v
            type(batchlas_eigsh_options), intent(in), optional :: options
            integer(c_int) :: batchlas_eigsh
        end function
        function batchlas_lanczos(queue, a, d, e, options) bind(c, name="batchlas_lanczos")
            import
            type(c_ptr), value :: queue
            type(batchlas_operator), value :: a
            type(batchlas_vector_view), value :: d, e
            type(batchlas_lanczos_options), intent(in), optional :: options
            integer(c_int) :: batchlas_lanczos
        end function
        function batchlas_rayleigh_quotients(queue, a, x, quotients, options) bind(c, &
            name="batchlas_rayleigh_quotients")
            import
            type(c_ptr), value :: queue
            type(batchlas_operator), value :: a
            type(batchlas_view), value :: x
            type(batchlas_vector_view), value :: quotients
            type(batchlas_rayleigh_quotients_options), intent(in), optional :: options
            integer(c_int) :: batchlas_rayleigh_quotients
        end function
    end interface

    ! condition.h
    type, bind(c) :: batchlas_cond_options
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_gecon_options
        integer(c_int) :: kind = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_pocon_options
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_cond(queue, a, conditions, options) bind(c, name="batchlas_cond")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: conditions
            type(batchlas_cond_options), intent(in), optional :: options
            integer(c_int) :: batchlas_cond
        end function
        function batchlas_gecon(queue, factors, norms, reciprocals, options) bind(c, name="batchlas_gecon")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: factors
            type(batchlas_vector_view), value :: norms, reciprocals
            type(batchlas_gecon_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gecon
        end function
        function batchlas_pocon(queue, factors, norms, reciprocals, options) bind(c, name="batchlas_pocon")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: factors
            type(batchlas_vector_view), value :: norms, reciprocals
            type(batchlas_pocon_options), intent(in), optional :: options
            integer(c_int) :: batchlas_pocon
        end function
    end interface

    ! nonsymmetric.h
    enum, bind(c)
        enumerator :: BATCHLAS_BALANCE_CHECKED = 381
        enumerator :: BATCHLAS_BALANCE_ALWAYS
        enumerator :: BATCHLAS_BALANCE_NEVER
    end enum
    type, bind(c) :: batchlas_geev_options
        type(batchlas_view) :: right = batchlas_view()
        type(batchlas_view) :: left = batchlas_view()
        integer(c_int) :: balance = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    enum, bind(c)
        enumerator :: BATCHLAS_UNSORTED = 391
        enumerator :: BATCHLAS_LEFT_HALF_PLANE
        enumerator :: BATCHLAS_UNIT_DISC
    end enum
    type, bind(c) :: batchlas_gees_options
        type(batchlas_view) :: vectors = batchlas_view()
        integer(c_int) :: sort = 0
        type(batchlas_vector_view) :: counts = batchlas_vector_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_expm_options
        type(batchlas_vector_view) :: times = batchlas_vector_view()
        type(batchlas_view) :: phi1 = batchlas_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_geev(queue, a, w, options) bind(c, name="batchlas_geev")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: w
            type(batchlas_geev_options), intent(in), optional :: options
            integer(c_int) :: batchlas_geev
        end function
        function batchlas_gees(queue, a, w, options) bind(c, name="batchlas_gees")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: w
            type(batchlas_gees_options), intent(in), optional :: options
            integer(c_int) :: batchlas_gees
        end function
        function batchlas_expm(queue, a, result, options) bind(c, name="batchlas_expm")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, result
            type(batchlas_expm_options), intent(in), optional :: options
            integer(c_int) :: batchlas_expm
        end function
    end interface

    ! ldlt.h
    type, bind(c) :: batchlas_sytrf_options
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: inertia = batchlas_vector_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_hetrf_options
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: inertia = batchlas_vector_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_sysv_options
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: inertia = batchlas_vector_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_hesv_options
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: inertia = batchlas_vector_view()
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_sytrs_options
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    type, bind(c) :: batchlas_hetrs_options
        integer(c_int) :: uplo = 0
        type(batchlas_vector_view) :: info = batchlas_vector_view()
    end type
    interface
        function batchlas_sytrf(queue, a, pivots, options) bind(c, name="batchlas_sytrf")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: pivots
            type(batchlas_sytrf_options), intent(in), optional :: options
            integer(c_int) :: batchlas_sytrf
        end function
        function batchlas_sytrs(queue, a, pivots, b, options) bind(c, name="batchlas_sytrs")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b
            type(batchlas_vector_view), value :: pivots
            type(batchlas_sytrs_options), intent(in), optional :: options
            integer(c_int) :: batchlas_sytrs
        end function
        function batchlas_sysv(queue, a, pivots, b, options) bind(c, name="batchlas_sysv")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b
            type(batchlas_vector_view), value :: pivots
            type(batchlas_sysv_options), intent(in), optional :: options
            integer(c_int) :: batchlas_sysv
        end function
        function batchlas_hetrf(queue, a, pivots, options) bind(c, name="batchlas_hetrf")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a
            type(batchlas_vector_view), value :: pivots
            type(batchlas_hetrf_options), intent(in), optional :: options
            integer(c_int) :: batchlas_hetrf
        end function
        function batchlas_hetrs(queue, a, pivots, b, options) bind(c, name="batchlas_hetrs")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b
            type(batchlas_vector_view), value :: pivots
            type(batchlas_hetrs_options), intent(in), optional :: options
            integer(c_int) :: batchlas_hetrs
        end function
        function batchlas_hesv(queue, a, pivots, b, options) bind(c, name="batchlas_hesv")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: a, b
            type(batchlas_vector_view), value :: pivots
            type(batchlas_hesv_options), intent(in), optional :: options
            integer(c_int) :: batchlas_hesv
        end function
    end interface

    ! array.h
    type, bind(c) :: batchlas_array
        type(batchlas_span) :: span = batchlas_span()
        integer(c_int64_t) :: capacity = 0
        type(c_ptr) :: storage = c_null_ptr
    end type
    enum, bind(c)
        enumerator :: BATCHLAS_ADVISE_READ_MOSTLY = 311
        enumerator :: BATCHLAS_ADVISE_PREFER_DEVICE
        enumerator :: BATCHLAS_ADVISE_ACCESSED_BY_DEVICE
        enumerator :: BATCHLAS_ADVISE_NOTHING
    end enum
    interface
        subroutine batchlas_array_free(array) bind(c, name="batchlas_array_free")
            import
            type(batchlas_array), intent(inout) :: array
        end subroutine
        function batchlas_prefetch(queue, span) bind(c, name="batchlas_prefetch")
            import
            type(c_ptr), value :: queue
            type(batchlas_span), value :: span
            integer(c_int) :: batchlas_prefetch
        end function
        function batchlas_advise(queue, span, advice) bind(c, name="batchlas_advise")
            import
            type(c_ptr), value :: queue
            type(batchlas_span), value :: span
            integer(c_int), value :: advice
            integer(c_int) :: batchlas_advise
        end function
    end interface
    interface batchlas_array_create
        function batchlas_array_create(queue, type, size) bind(c, name="batchlas_array_create")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: type
            integer(c_int64_t), value :: size
            type(batchlas_array) :: batchlas_array_create
        end function
        module procedure batchlas_array_create_1
    end interface
    private :: batchlas_array_create_1
    interface batchlas_array_reserve
        function batchlas_array_reserve(queue, array, capacity) bind(c, name="batchlas_array_reserve")
            import
            type(c_ptr), value :: queue
            type(batchlas_array), intent(inout) :: array
            integer(c_int64_t), value :: capacity
            integer(c_int) :: batchlas_array_reserve
        end function
        module procedure batchlas_array_reserve_1
    end interface
    private :: batchlas_array_reserve_1
    interface batchlas_array_resize
        function batchlas_array_resize(queue, array, size, value) bind(c, name="batchlas_array_resize")
            import
            type(c_ptr), value :: queue
            type(batchlas_array), intent(inout) :: array
            integer(c_int64_t), value :: size
            type(batchlas_scalar), value :: value
            integer(c_int) :: batchlas_array_resize
        end function
        module procedure batchlas_array_resize_1
    end interface
    private :: batchlas_array_resize_1

    ! io.h
    type, bind(c) :: batchlas_read_options
        integer(c_int) :: type = 0
        integer(c_int) :: memory = 0
    end type
    interface
        function batchlas_matrix_read_c(queue, path, options) bind(c, name="batchlas_matrix_read")
            import
            type(c_ptr), value :: queue
            character(kind=c_char), intent(in) :: path(*)
            type(batchlas_read_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_read_c
        end function
        function batchlas_csr_read_c(queue, path, options) bind(c, name="batchlas_csr_read")
            import
            type(c_ptr), value :: queue
            character(kind=c_char), intent(in) :: path(*)
            type(batchlas_read_options), intent(in), optional :: options
            type(batchlas_csr) :: batchlas_csr_read_c
        end function
        function batchlas_view_write_c(queue, item, path) bind(c, name="batchlas_view_write")
            import
            type(c_ptr), value :: queue
            type(batchlas_view), value :: item
            character(kind=c_char), intent(in) :: path(*)
            integer(c_int) :: batchlas_view_write_c
        end function
        function batchlas_csr_view_write_c(queue, item, path) bind(c, name="batchlas_csr_view_write")
            import
            type(c_ptr), value :: queue
            type(batchlas_csr_view), value :: item
            character(kind=c_char), intent(in) :: path(*)
            integer(c_int) :: batchlas_csr_view_write_c
        end function
    end interface

    ! factory.h
    interface
        function batchlas_matrix_diagonal(queue, values, batch, options) bind(c, &
            name="batchlas_matrix_diagonal")
            import
            type(c_ptr), value :: queue
            type(batchlas_vector_view), value :: values
            type(batchlas_batch_tag), value :: batch
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_diagonal
        end function
    end interface
    interface batchlas_matrix_zeros
        function batchlas_matrix_zeros(queue, type, rows, cols, batch, options) bind(c, &
            name="batchlas_matrix_zeros")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: type
            integer(c_int64_t), value :: rows, cols
            type(batchlas_batch_tag), value :: batch
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_zeros
        end function
        module procedure batchlas_matrix_zeros_1, batchlas_matrix_zeros_2, batchlas_matrix_zeros_3
    end interface
    private :: batchlas_matrix_zeros_1, batchlas_matrix_zeros_2, batchlas_matrix_zeros_3
    interface batchlas_matrix_ones
        function batchlas_matrix_ones(queue, type, rows, cols, batch, options) bind(c, &
            name="batchlas_matrix_ones")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: type
            integer(c_int64_t), value :: rows, cols
            type(batchlas_batch_tag), value :: batch
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_ones
        end function
        module procedure batchlas_matrix_ones_1, batchlas_matrix_ones_2, batchlas_matrix_ones_3
    end interface
    private :: batchlas_matrix_ones_1, batchlas_matrix_ones_2, batchlas_matrix_ones_3
    interface batchlas_matrix_identity
        function batchlas_matrix_identity(queue, type, n, batch, options) bind(c, &
            name="batchlas_matrix_identity")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: type
            integer(c_int64_t), value :: n
            type(batchlas_batch_tag), value :: batch
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_identity
        end function
        module procedure batchlas_matrix_identity_1
    end interface
    private :: batchlas_matrix_identity_1
    interface batchlas_matrix_random
        function batchlas_matrix_random(queue, type, rows, cols, batch, seed, random, options) bind(c, &
            name="batchlas_matrix_random")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: type
            integer(c_int64_t), value :: rows, cols, seed
            type(batchlas_batch_tag), value :: batch
            type(batchlas_random_options), intent(in), optional :: random
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_random
        end function
        module procedure batchlas_matrix_random_1, batchlas_matrix_random_2, batchlas_matrix_random_3
    end interface
    private :: batchlas_matrix_random_1, batchlas_matrix_random_2, batchlas_matrix_random_3
    interface batchlas_matrix_triangular
        function batchlas_matrix_triangular(queue, type, n, batch, uplo, diagonal, value, options) bind(c, &
            name="batchlas_matrix_triangular")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: type, uplo
            integer(c_int64_t), value :: n
            type(batchlas_batch_tag), value :: batch
            type(batchlas_scalar), value :: diagonal, value
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_triangular
        end function
        module procedure batchlas_matrix_triangular_1
    end interface
    private :: batchlas_matrix_triangular_1
    interface batchlas_matrix_tridiagonal
        function batchlas_matrix_tridiagonal(queue, type, n, batch, below, diagonal, above, options) bind(c, &
            name="batchlas_matrix_tridiagonal")
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: type
            integer(c_int64_t), value :: n
            type(batchlas_batch_tag), value :: batch
            type(batchlas_scalar), value :: below, diagonal, above
            type(batchlas_matrix_options), intent(in), optional :: options
            type(batchlas_matrix) :: batchlas_matrix_tridiagonal
        end function
        module procedure batchlas_matrix_tridiagonal_1
    end interface
    private :: batchlas_matrix_tridiagonal_1

    ! pointers.h
    interface
        function batchlas_fill_pointers(queue, view, pointers) bind(c, name="batchlas_fill_pointers")
            import
            type(c_ptr), value :: queue, pointers
            type(batchlas_view), value :: view
            integer(c_int) :: batchlas_fill_pointers
        end function
        function batchlas_matrix_pointers(queue, matrix, view, pointers) bind(c, &
            name="batchlas_matrix_pointers")
            import
            type(c_ptr), value :: queue
            type(batchlas_matrix), intent(inout) :: matrix
            type(batchlas_view), value :: view
            type(c_ptr), intent(inout) :: pointers
            integer(c_int) :: batchlas_matrix_pointers
        end function
        function batchlas_gather(queue, from, ld, to) bind(c, name="batchlas_gather")
            import
            type(c_ptr), value :: queue, from
            type(batchlas_ld_tag), value :: ld
            type(batchlas_view), value :: to
            integer(c_int) :: batchlas_gather
        end function
        function batchlas_scatter(queue, from, to, ld) bind(c, name="batchlas_scatter")
            import
            type(c_ptr), value :: queue, to
            type(batchlas_view), value :: from
            type(batchlas_ld_tag), value :: ld
            integer(c_int) :: batchlas_scatter
        end function
    end interface

    ! The inline functions
    interface batchlas_complex
        module procedure batchlas_complex
    end interface
    interface batchlas_real
        module procedure batchlas_real
    end interface
    interface batchlas_range
        module procedure batchlas_range
        module procedure batchlas_range_1, batchlas_range_2, batchlas_range_3
    end interface
    private :: batchlas_range_1, batchlas_range_2, batchlas_range_3
    interface batchlas_from
        module procedure batchlas_from
        module procedure batchlas_from_1
    end interface
    private :: batchlas_from_1
    interface batchlas_all
        module procedure batchlas_all
    end interface
    interface batchlas_batch
        module procedure batchlas_batch
        module procedure batchlas_batch_1
    end interface
    private :: batchlas_batch_1
    interface batchlas_ld
        module procedure batchlas_ld
        module procedure batchlas_ld_1
    end interface
    private :: batchlas_ld_1
    interface batchlas_stride
        module procedure batchlas_stride
        module procedure batchlas_stride_1
    end interface
    private :: batchlas_stride_1
    interface batchlas_inc
        module procedure batchlas_inc
        module procedure batchlas_inc_1
    end interface
    private :: batchlas_inc_1
    interface batchlas_nnz
        module procedure batchlas_nnz
        module procedure batchlas_nnz_1
    end interface
    private :: batchlas_nnz_1
    interface batchlas_kl
        module procedure batchlas_kl
        module procedure batchlas_kl_1
    end interface
    private :: batchlas_kl_1
    interface batchlas_ku
        module procedure batchlas_ku
        module procedure batchlas_ku_1
    end interface
    private :: batchlas_ku_1
    interface batchlas_ptrs_as
        module procedure batchlas_ptrs_as
    end interface

contains

    type(batchlas_span) function batchlas_span_of_1(data, size)
        type(batchlas_ptr), value :: data
        integer(c_int32_t), value :: size
        batchlas_span_of_1 = batchlas_span_of(data, int(size, c_int64_t))
    end function

    type(batchlas_view) function batchlas_view_strided_1(data, rows, cols, batch, ld, stride)
        type(batchlas_ptr), value :: data
        integer(c_int64_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_ld_tag), value :: ld
        type(batchlas_stride_tag), value :: stride
        batchlas_view_strided_1 = batchlas_view_strided(data, rows, int(cols, c_int64_t), batch, ld, stride)
    end function

    type(batchlas_view) function batchlas_view_strided_2(data, rows, cols, batch, ld, stride)
        type(batchlas_ptr), value :: data
        integer(c_int32_t), value :: rows
        integer(c_int64_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_ld_tag), value :: ld
        type(batchlas_stride_tag), value :: stride
        batchlas_view_strided_2 = batchlas_view_strided(data, int(rows, c_int64_t), cols, batch, ld, stride)
    end function

    type(batchlas_view) function batchlas_view_strided_3(data, rows, cols, batch, ld, stride)
        type(batchlas_ptr), value :: data
        integer(c_int32_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_ld_tag), value :: ld
        type(batchlas_stride_tag), value :: stride
        batchlas_view_strided_3 = batchlas_view_strided(data, int(rows, c_int64_t), int(cols, c_int64_t), &
            batch, ld, stride)
    end function

    type(batchlas_view) function batchlas_view_packed_1(data, rows, cols, batch)
        type(batchlas_ptr), value :: data
        integer(c_int64_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        batchlas_view_packed_1 = batchlas_view_packed(data, rows, int(cols, c_int64_t), batch)
    end function

    type(batchlas_view) function batchlas_view_packed_2(data, rows, cols, batch)
        type(batchlas_ptr), value :: data
        integer(c_int32_t), value :: rows
        integer(c_int64_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        batchlas_view_packed_2 = batchlas_view_packed(data, int(rows, c_int64_t), cols, batch)
    end function

    type(batchlas_view) function batchlas_view_packed_3(data, rows, cols, batch)
        type(batchlas_ptr), value :: data
        integer(c_int32_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        batchlas_view_packed_3 = batchlas_view_packed(data, int(rows, c_int64_t), int(cols, c_int64_t), batch)
    end function

    type(batchlas_view) function batchlas_view_in_span_1(span, rows, cols, batch, ld, stride)
        type(batchlas_span), value :: span
        integer(c_int64_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_ld_tag), value :: ld
        type(batchlas_stride_tag), value :: stride
        batchlas_view_in_span_1 = batchlas_view_in_span(span, rows, int(cols, c_int64_t), batch, ld, stride)
    end function

    type(batchlas_view) function batchlas_view_in_span_2(span, rows, cols, batch, ld, stride)
        type(batchlas_span), value :: span
        integer(c_int32_t), value :: rows
        integer(c_int64_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_ld_tag), value :: ld
        type(batchlas_stride_tag), value :: stride
        batchlas_view_in_span_2 = batchlas_view_in_span(span, int(rows, c_int64_t), cols, batch, ld, stride)
    end function

    type(batchlas_view) function batchlas_view_in_span_3(span, rows, cols, batch, ld, stride)
        type(batchlas_span), value :: span
        integer(c_int32_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_ld_tag), value :: ld
        type(batchlas_stride_tag), value :: stride
        batchlas_view_in_span_3 = batchlas_view_in_span(span, int(rows, c_int64_t), int(cols, c_int64_t), &
            batch, ld, stride)
    end function

    type(batchlas_view) function batchlas_view_of_pointers_1(pointers, rows, cols, batch, ld)
        type(batchlas_ptrs), value :: pointers
        integer(c_int64_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_ld_tag), value :: ld
        batchlas_view_of_pointers_1 = batchlas_view_of_pointers(pointers, rows, int(cols, c_int64_t), batch, &
            ld)
    end function

    type(batchlas_view) function batchlas_view_of_pointers_2(pointers, rows, cols, batch, ld)
        type(batchlas_ptrs), value :: pointers
        integer(c_int32_t), value :: rows
        integer(c_int64_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_ld_tag), value :: ld
        batchlas_view_of_pointers_2 = batchlas_view_of_pointers(pointers, int(rows, c_int64_t), cols, batch, &
            ld)
    end function

    type(batchlas_view) function batchlas_view_of_pointers_3(pointers, rows, cols, batch, ld)
        type(batchlas_ptrs), value :: pointers
        integer(c_int32_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_ld_tag), value :: ld
        batchlas_view_of_pointers_3 = batchlas_view_of_pointers(pointers, int(rows, c_int64_t), int(cols, &
            c_int64_t), batch, ld)
    end function

    type(batchlas_view) function batchlas_view_of_offsets_1(entries, offsets, rows, cols, batch, ld)
        type(batchlas_span), value :: entries
        type(c_ptr), value :: offsets
        integer(c_int64_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_ld_tag), value :: ld
        batchlas_view_of_offsets_1 = batchlas_view_of_offsets(entries, offsets, rows, int(cols, c_int64_t), &
            batch, ld)
    end function

    type(batchlas_view) function batchlas_view_of_offsets_2(entries, offsets, rows, cols, batch, ld)
        type(batchlas_span), value :: entries
        type(c_ptr), value :: offsets
        integer(c_int32_t), value :: rows
        integer(c_int64_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_ld_tag), value :: ld
        batchlas_view_of_offsets_2 = batchlas_view_of_offsets(entries, offsets, int(rows, c_int64_t), cols, &
            batch, ld)
    end function

    type(batchlas_view) function batchlas_view_of_offsets_3(entries, offsets, rows, cols, batch, ld)
        type(batchlas_span), value :: entries
        type(c_ptr), value :: offsets
        integer(c_int32_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_ld_tag), value :: ld
        batchlas_view_of_offsets_3 = batchlas_view_of_offsets(entries, offsets, int(rows, c_int64_t), &
            int(cols, c_int64_t), batch, ld)
    end function

    type(batchlas_vector_view) function batchlas_view_row_1(view, row, cols)
        type(batchlas_view), value :: view
        integer(c_int32_t), value :: row
        type(batchlas_slice), value :: cols
        batchlas_view_row_1 = batchlas_view_row(view, int(row, c_int64_t), cols)
    end function

    type(batchlas_vector_view) function batchlas_view_column_1(view, rows, col)
        type(batchlas_view), value :: view
        type(batchlas_slice), value :: rows
        integer(c_int32_t), value :: col
        batchlas_view_column_1 = batchlas_view_column(view, rows, int(col, c_int64_t))
    end function

    type(batchlas_view) function batchlas_view_leading_1(view, rows, cols, ld, stride)
        type(batchlas_view), value :: view
        integer(c_int64_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_ld_tag), value :: ld
        type(batchlas_stride_tag), value :: stride
        batchlas_view_leading_1 = batchlas_view_leading(view, rows, int(cols, c_int64_t), ld, stride)
    end function

    type(batchlas_view) function batchlas_view_leading_2(view, rows, cols, ld, stride)
        type(batchlas_view), value :: view
        integer(c_int32_t), value :: rows
        integer(c_int64_t), value :: cols
        type(batchlas_ld_tag), value :: ld
        type(batchlas_stride_tag), value :: stride
        batchlas_view_leading_2 = batchlas_view_leading(view, int(rows, c_int64_t), cols, ld, stride)
    end function

    type(batchlas_view) function batchlas_view_leading_3(view, rows, cols, ld, stride)
        type(batchlas_view), value :: view
        integer(c_int32_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_ld_tag), value :: ld
        type(batchlas_stride_tag), value :: stride
        batchlas_view_leading_3 = batchlas_view_leading(view, int(rows, c_int64_t), int(cols, c_int64_t), ld, &
            stride)
    end function

    type(batchlas_view) function batchlas_view_item_1(view, item)
        type(batchlas_view), value :: view
        integer(c_int32_t), value :: item
        batchlas_view_item_1 = batchlas_view_item(view, int(item, c_int64_t))
    end function

    type(c_ptr) function batchlas_view_at_1(view, row, col, item)
        type(batchlas_view), value :: view
        integer(c_int64_t), value :: row
        integer(c_int64_t), value :: col
        integer(c_int32_t), value :: item
        batchlas_view_at_1 = batchlas_view_at(view, row, col, int(item, c_int64_t))
    end function

    type(c_ptr) function batchlas_view_at_2(view, row, col, item)
        type(batchlas_view), value :: view
        integer(c_int64_t), value :: row
        integer(c_int32_t), value :: col
        integer(c_int64_t), value :: item
        batchlas_view_at_2 = batchlas_view_at(view, row, int(col, c_int64_t), item)
    end function

    type(c_ptr) function batchlas_view_at_3(view, row, col, item)
        type(batchlas_view), value :: view
        integer(c_int64_t), value :: row
        integer(c_int32_t), value :: col
        integer(c_int32_t), value :: item
        batchlas_view_at_3 = batchlas_view_at(view, row, int(col, c_int64_t), int(item, c_int64_t))
    end function

    type(c_ptr) function batchlas_view_at_4(view, row, col, item)
        type(batchlas_view), value :: view
        integer(c_int32_t), value :: row
        integer(c_int64_t), value :: col
        integer(c_int64_t), value :: item
        batchlas_view_at_4 = batchlas_view_at(view, int(row, c_int64_t), col, item)
    end function

    type(c_ptr) function batchlas_view_at_5(view, row, col, item)
        type(batchlas_view), value :: view
        integer(c_int32_t), value :: row
        integer(c_int64_t), value :: col
        integer(c_int32_t), value :: item
        batchlas_view_at_5 = batchlas_view_at(view, int(row, c_int64_t), col, int(item, c_int64_t))
    end function

    type(c_ptr) function batchlas_view_at_6(view, row, col, item)
        type(batchlas_view), value :: view
        integer(c_int32_t), value :: row
        integer(c_int32_t), value :: col
        integer(c_int64_t), value :: item
        batchlas_view_at_6 = batchlas_view_at(view, int(row, c_int64_t), int(col, c_int64_t), item)
    end function

    type(c_ptr) function batchlas_view_at_7(view, row, col, item)
        type(batchlas_view), value :: view
        integer(c_int32_t), value :: row
        integer(c_int32_t), value :: col
        integer(c_int32_t), value :: item
        batchlas_view_at_7 = batchlas_view_at(view, int(row, c_int64_t), int(col, c_int64_t), int(item, &
            c_int64_t))
    end function

    type(batchlas_vector_view) function batchlas_vector_view_strided_1(data, size, batch, inc, stride)
        type(batchlas_ptr), value :: data
        integer(c_int32_t), value :: size
        type(batchlas_batch_tag), value :: batch
        type(batchlas_inc_tag), value :: inc
        type(batchlas_stride_tag), value :: stride
        batchlas_vector_view_strided_1 = batchlas_vector_view_strided(data, int(size, c_int64_t), batch, inc, &
            stride)
    end function

    type(batchlas_vector_view) function batchlas_vector_view_packed_1(data, size, batch)
        type(batchlas_ptr), value :: data
        integer(c_int32_t), value :: size
        type(batchlas_batch_tag), value :: batch
        batchlas_vector_view_packed_1 = batchlas_vector_view_packed(data, int(size, c_int64_t), batch)
    end function

    type(batchlas_vector_view) function batchlas_vector_view_of_pointers_1(pointers, size, batch, inc)
        type(batchlas_ptrs), value :: pointers
        integer(c_int32_t), value :: size
        type(batchlas_batch_tag), value :: batch
        type(batchlas_inc_tag), value :: inc
        batchlas_vector_view_of_pointers_1 = batchlas_vector_view_of_pointers(pointers, int(size, c_int64_t), &
            batch, inc)
    end function

    type(batchlas_vector_view) function batchlas_vector_view_of_offsets_1(entries, offsets, size, batch, inc)
        type(batchlas_span), value :: entries
        type(c_ptr), value :: offsets
        integer(c_int32_t), value :: size
        type(batchlas_batch_tag), value :: batch
        type(batchlas_inc_tag), value :: inc
        batchlas_vector_view_of_offsets_1 = batchlas_vector_view_of_offsets(entries, offsets, int(size, &
            c_int64_t), batch, inc)
    end function

    type(batchlas_vector_view) function batchlas_vector_view_item_1(view, item)
        type(batchlas_vector_view), value :: view
        integer(c_int32_t), value :: item
        batchlas_vector_view_item_1 = batchlas_vector_view_item(view, int(item, c_int64_t))
    end function

    type(c_ptr) function batchlas_vector_view_at_1(view, index, item)
        type(batchlas_vector_view), value :: view
        integer(c_int64_t), value :: index
        integer(c_int32_t), value :: item
        batchlas_vector_view_at_1 = batchlas_vector_view_at(view, index, int(item, c_int64_t))
    end function

    type(c_ptr) function batchlas_vector_view_at_2(view, index, item)
        type(batchlas_vector_view), value :: view
        integer(c_int32_t), value :: index
        integer(c_int64_t), value :: item
        batchlas_vector_view_at_2 = batchlas_vector_view_at(view, int(index, c_int64_t), item)
    end function

    type(c_ptr) function batchlas_vector_view_at_3(view, index, item)
        type(batchlas_vector_view), value :: view
        integer(c_int32_t), value :: index
        integer(c_int32_t), value :: item
        batchlas_vector_view_at_3 = batchlas_vector_view_at(view, int(index, c_int64_t), int(item, c_int64_t))
    end function

    integer(c_int) function batchlas_queue_wrap_stream_1(queue, device, stream)
        type(c_ptr), intent(inout) :: queue
        integer(c_int), value :: device
        integer(c_int64_t), value :: stream
        batchlas_queue_wrap_stream_1 = batchlas_queue_wrap_stream(queue, device, transfer(stream, c_null_ptr))
    end function

    type(batchlas_matrix) function batchlas_matrix_create_1(queue, type, rows, cols, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int64_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_create_1 = batchlas_matrix_create(queue, type, rows, int(cols, c_int64_t), batch, &
            options)
    end function

    type(batchlas_matrix) function batchlas_matrix_create_2(queue, type, rows, cols, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: rows
        integer(c_int64_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_create_2 = batchlas_matrix_create(queue, type, int(rows, c_int64_t), cols, batch, &
            options)
    end function

    type(batchlas_matrix) function batchlas_matrix_create_3(queue, type, rows, cols, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_create_3 = batchlas_matrix_create(queue, type, int(rows, c_int64_t), int(cols, &
            c_int64_t), batch, options)
    end function

    type(c_ptr) function batchlas_matrix_at_1(matrix, row, col, item)
        type(batchlas_matrix), intent(in) :: matrix
        integer(c_int64_t), value :: row
        integer(c_int64_t), value :: col
        integer(c_int32_t), value :: item
        batchlas_matrix_at_1 = batchlas_matrix_at(matrix, row, col, int(item, c_int64_t))
    end function

    type(c_ptr) function batchlas_matrix_at_2(matrix, row, col, item)
        type(batchlas_matrix), intent(in) :: matrix
        integer(c_int64_t), value :: row
        integer(c_int32_t), value :: col
        integer(c_int64_t), value :: item
        batchlas_matrix_at_2 = batchlas_matrix_at(matrix, row, int(col, c_int64_t), item)
    end function

    type(c_ptr) function batchlas_matrix_at_3(matrix, row, col, item)
        type(batchlas_matrix), intent(in) :: matrix
        integer(c_int64_t), value :: row
        integer(c_int32_t), value :: col
        integer(c_int32_t), value :: item
        batchlas_matrix_at_3 = batchlas_matrix_at(matrix, row, int(col, c_int64_t), int(item, c_int64_t))
    end function

    type(c_ptr) function batchlas_matrix_at_4(matrix, row, col, item)
        type(batchlas_matrix), intent(in) :: matrix
        integer(c_int32_t), value :: row
        integer(c_int64_t), value :: col
        integer(c_int64_t), value :: item
        batchlas_matrix_at_4 = batchlas_matrix_at(matrix, int(row, c_int64_t), col, item)
    end function

    type(c_ptr) function batchlas_matrix_at_5(matrix, row, col, item)
        type(batchlas_matrix), intent(in) :: matrix
        integer(c_int32_t), value :: row
        integer(c_int64_t), value :: col
        integer(c_int32_t), value :: item
        batchlas_matrix_at_5 = batchlas_matrix_at(matrix, int(row, c_int64_t), col, int(item, c_int64_t))
    end function

    type(c_ptr) function batchlas_matrix_at_6(matrix, row, col, item)
        type(batchlas_matrix), intent(in) :: matrix
        integer(c_int32_t), value :: row
        integer(c_int32_t), value :: col
        integer(c_int64_t), value :: item
        batchlas_matrix_at_6 = batchlas_matrix_at(matrix, int(row, c_int64_t), int(col, c_int64_t), item)
    end function

    type(c_ptr) function batchlas_matrix_at_7(matrix, row, col, item)
        type(batchlas_matrix), intent(in) :: matrix
        integer(c_int32_t), value :: row
        integer(c_int32_t), value :: col
        integer(c_int32_t), value :: item
        batchlas_matrix_at_7 = batchlas_matrix_at(matrix, int(row, c_int64_t), int(col, c_int64_t), int(item, &
            c_int64_t))
    end function

    type(batchlas_vector) function batchlas_vector_create_1(queue, type, size, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: size
        type(batchlas_batch_tag), value :: batch
        type(batchlas_vector_options), intent(in), optional :: options
        batchlas_vector_create_1 = batchlas_vector_create(queue, type, int(size, c_int64_t), batch, options)
    end function

    integer(c_int) function batchlas_fill_diagonal_1(queue, a, values, offset)
        type(c_ptr), value :: queue
        type(batchlas_view), value :: a
        type(batchlas_vector_view), value :: values
        integer(c_int32_t), value :: offset
        batchlas_fill_diagonal_1 = batchlas_fill_diagonal(queue, a, values, int(offset, c_int64_t))
    end function

    type(batchlas_csr_view) function batchlas_csr_view_of_1(values, offsets, columns, rows, cols, capacity, &
            batch, layout)
        type(batchlas_ptr), value :: values
        type(batchlas_ptr), value :: offsets
        type(batchlas_ptr), value :: columns
        integer(c_int64_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_nnz_tag), value :: capacity
        type(batchlas_batch_tag), value :: batch
        type(batchlas_csr_layout), intent(in), optional :: layout
        batchlas_csr_view_of_1 = batchlas_csr_view_of(values, offsets, columns, rows, int(cols, c_int64_t), &
            capacity, batch, layout)
    end function

    type(batchlas_csr_view) function batchlas_csr_view_of_2(values, offsets, columns, rows, cols, capacity, &
            batch, layout)
        type(batchlas_ptr), value :: values
        type(batchlas_ptr), value :: offsets
        type(batchlas_ptr), value :: columns
        integer(c_int32_t), value :: rows
        integer(c_int64_t), value :: cols
        type(batchlas_nnz_tag), value :: capacity
        type(batchlas_batch_tag), value :: batch
        type(batchlas_csr_layout), intent(in), optional :: layout
        batchlas_csr_view_of_2 = batchlas_csr_view_of(values, offsets, columns, int(rows, c_int64_t), cols, &
            capacity, batch, layout)
    end function

    type(batchlas_csr_view) function batchlas_csr_view_of_3(values, offsets, columns, rows, cols, capacity, &
            batch, layout)
        type(batchlas_ptr), value :: values
        type(batchlas_ptr), value :: offsets
        type(batchlas_ptr), value :: columns
        integer(c_int32_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_nnz_tag), value :: capacity
        type(batchlas_batch_tag), value :: batch
        type(batchlas_csr_layout), intent(in), optional :: layout
        batchlas_csr_view_of_3 = batchlas_csr_view_of(values, offsets, columns, int(rows, c_int64_t), &
            int(cols, c_int64_t), capacity, batch, layout)
    end function

    type(batchlas_csr_view) function batchlas_csr_view_item_1(view, item)
        type(batchlas_csr_view), value :: view
        integer(c_int32_t), value :: item
        batchlas_csr_view_item_1 = batchlas_csr_view_item(view, int(item, c_int64_t))
    end function

    type(batchlas_csr) function batchlas_csr_create_1(queue, type, rows, cols, capacity, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int64_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_nnz_tag), value :: capacity
        type(batchlas_batch_tag), value :: batch
        type(batchlas_csr_options), intent(in), optional :: options
        batchlas_csr_create_1 = batchlas_csr_create(queue, type, rows, int(cols, c_int64_t), capacity, batch, &
            options)
    end function

    type(batchlas_csr) function batchlas_csr_create_2(queue, type, rows, cols, capacity, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: rows
        integer(c_int64_t), value :: cols
        type(batchlas_nnz_tag), value :: capacity
        type(batchlas_batch_tag), value :: batch
        type(batchlas_csr_options), intent(in), optional :: options
        batchlas_csr_create_2 = batchlas_csr_create(queue, type, int(rows, c_int64_t), cols, capacity, batch, &
            options)
    end function

    type(batchlas_csr) function batchlas_csr_create_3(queue, type, rows, cols, capacity, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_nnz_tag), value :: capacity
        type(batchlas_batch_tag), value :: batch
        type(batchlas_csr_options), intent(in), optional :: options
        batchlas_csr_create_3 = batchlas_csr_create(queue, type, int(rows, c_int64_t), int(cols, c_int64_t), &
            capacity, batch, options)
    end function

    type(batchlas_csr) function batchlas_csr_random_hermitian_1(queue, type, n, density, batch, seed, random, &
            options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: n
        real(c_double), value :: density
        type(batchlas_batch_tag), value :: batch
        integer(c_int64_t), value :: seed
        type(batchlas_csr_random_options), intent(in), optional :: random
        type(batchlas_csr_options), intent(in), optional :: options
        batchlas_csr_random_hermitian_1 = batchlas_csr_random_hermitian(queue, type, int(n, c_int64_t), &
            density, batch, seed, random, options)
    end function

    type(batchlas_operator) function batchlas_operator_of_callback_1(multiply, context, type, n, batch)
        type(c_funptr), value :: multiply
        type(c_ptr), value :: context
        integer(c_int), value :: type
        integer(c_int32_t), value :: n
        type(batchlas_batch_tag), value :: batch
        batchlas_operator_of_callback_1 = batchlas_operator_of_callback(multiply, context, type, int(n, &
            c_int64_t), batch)
    end function

    type(batchlas_array) function batchlas_array_create_1(queue, type, size)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: size
        batchlas_array_create_1 = batchlas_array_create(queue, type, int(size, c_int64_t))
    end function

    integer(c_int) function batchlas_array_reserve_1(queue, array, capacity)
        type(c_ptr), value :: queue
        type(batchlas_array), intent(inout) :: array
        integer(c_int32_t), value :: capacity
        batchlas_array_reserve_1 = batchlas_array_reserve(queue, array, int(capacity, c_int64_t))
    end function

    integer(c_int) function batchlas_array_resize_1(queue, array, size, value)
        type(c_ptr), value :: queue
        type(batchlas_array), intent(inout) :: array
        integer(c_int32_t), value :: size
        type(batchlas_scalar), value :: value
        batchlas_array_resize_1 = batchlas_array_resize(queue, array, int(size, c_int64_t), value)
    end function

    type(batchlas_matrix) function batchlas_matrix_zeros_1(queue, type, rows, cols, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int64_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_zeros_1 = batchlas_matrix_zeros(queue, type, rows, int(cols, c_int64_t), batch, &
            options)
    end function

    type(batchlas_matrix) function batchlas_matrix_zeros_2(queue, type, rows, cols, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: rows
        integer(c_int64_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_zeros_2 = batchlas_matrix_zeros(queue, type, int(rows, c_int64_t), cols, batch, &
            options)
    end function

    type(batchlas_matrix) function batchlas_matrix_zeros_3(queue, type, rows, cols, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_zeros_3 = batchlas_matrix_zeros(queue, type, int(rows, c_int64_t), int(cols, &
            c_int64_t), batch, options)
    end function

    type(batchlas_matrix) function batchlas_matrix_ones_1(queue, type, rows, cols, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int64_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_ones_1 = batchlas_matrix_ones(queue, type, rows, int(cols, c_int64_t), batch, options)
    end function

    type(batchlas_matrix) function batchlas_matrix_ones_2(queue, type, rows, cols, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: rows
        integer(c_int64_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_ones_2 = batchlas_matrix_ones(queue, type, int(rows, c_int64_t), cols, batch, options)
    end function

    type(batchlas_matrix) function batchlas_matrix_ones_3(queue, type, rows, cols, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_ones_3 = batchlas_matrix_ones(queue, type, int(rows, c_int64_t), int(cols, c_int64_t), &
            batch, options)
    end function

    type(batchlas_matrix) function batchlas_matrix_identity_1(queue, type, n, batch, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: n
        type(batchlas_batch_tag), value :: batch
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_identity_1 = batchlas_matrix_identity(queue, type, int(n, c_int64_t), batch, options)
    end function

    type(batchlas_matrix) function batchlas_matrix_random_1(queue, type, rows, cols, batch, seed, random, &
            options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int64_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        integer(c_int64_t), value :: seed
        type(batchlas_random_options), intent(in), optional :: random
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_random_1 = batchlas_matrix_random(queue, type, rows, int(cols, c_int64_t), batch, &
            seed, random, options)
    end function

    type(batchlas_matrix) function batchlas_matrix_random_2(queue, type, rows, cols, batch, seed, random, &
            options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: rows
        integer(c_int64_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        integer(c_int64_t), value :: seed
        type(batchlas_random_options), intent(in), optional :: random
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_random_2 = batchlas_matrix_random(queue, type, int(rows, c_int64_t), cols, batch, &
            seed, random, options)
    end function

    type(batchlas_matrix) function batchlas_matrix_random_3(queue, type, rows, cols, batch, seed, random, &
            options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: rows
        integer(c_int32_t), value :: cols
        type(batchlas_batch_tag), value :: batch
        integer(c_int64_t), value :: seed
        type(batchlas_random_options), intent(in), optional :: random
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_random_3 = batchlas_matrix_random(queue, type, int(rows, c_int64_t), int(cols, &
            c_int64_t), batch, seed, random, options)
    end function

    type(batchlas_matrix) function batchlas_matrix_triangular_1(queue, type, n, batch, uplo, diagonal, value, &
            options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: n
        type(batchlas_batch_tag), value :: batch
        integer(c_int), value :: uplo
        type(batchlas_scalar), value :: diagonal
        type(batchlas_scalar), value :: value
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_triangular_1 = batchlas_matrix_triangular(queue, type, int(n, c_int64_t), batch, uplo, &
            diagonal, value, options)
    end function

    type(batchlas_matrix) function batchlas_matrix_tridiagonal_1(queue, type, n, batch, below, diagonal, &
            above, options)
        type(c_ptr), value :: queue
        integer(c_int), value :: type
        integer(c_int32_t), value :: n
        type(batchlas_batch_tag), value :: batch
        type(batchlas_scalar), value :: below
        type(batchlas_scalar), value :: diagonal
        type(batchlas_scalar), value :: above
        type(batchlas_matrix_options), intent(in), optional :: options
        batchlas_matrix_tridiagonal_1 = batchlas_matrix_tridiagonal(queue, type, int(n, c_int64_t), batch, &
            below, diagonal, above, options)
    end function

    type(batchlas_scalar) function batchlas_complex(re, im)
        real(c_double), value :: re
        real(c_double), value :: im
        batchlas_complex = batchlas_scalar(re, im)
    end function

    type(batchlas_scalar) function batchlas_real(re)
        real(c_double), value :: re
        batchlas_real = batchlas_scalar(re)
    end function

    type(batchlas_slice) function batchlas_range(begin, end)
        integer(c_int64_t), value :: begin
        integer(c_int64_t), value :: end
        batchlas_range = batchlas_slice(begin, end)
    end function

    type(batchlas_slice) function batchlas_range_1(begin, end)
        integer(c_int64_t), value :: begin
        integer(c_int32_t), value :: end
        batchlas_range_1 = batchlas_range(begin, int(end, c_int64_t))
    end function

    type(batchlas_slice) function batchlas_range_2(begin, end)
        integer(c_int32_t), value :: begin
        integer(c_int64_t), value :: end
        batchlas_range_2 = batchlas_range(int(begin, c_int64_t), end)
    end function

    type(batchlas_slice) function batchlas_range_3(begin, end)
        integer(c_int32_t), value :: begin
        integer(c_int32_t), value :: end
        batchlas_range_3 = batchlas_range(int(begin, c_int64_t), int(end, c_int64_t))
    end function

    type(batchlas_slice) function batchlas_from(begin)
        integer(c_int64_t), value :: begin
        batchlas_from = batchlas_slice(begin, to_end=.true.)
    end function

    type(batchlas_slice) function batchlas_from_1(begin)
        integer(c_int32_t), value :: begin
        batchlas_from_1 = batchlas_from(int(begin, c_int64_t))
    end function

    type(batchlas_slice) function batchlas_all()
        batchlas_all = batchlas_slice(to_end=.true.)
    end function

    type(batchlas_batch_tag) function batchlas_batch(items)
        integer(c_int64_t), value :: items
        batchlas_batch = batchlas_batch_tag(items)
    end function

    type(batchlas_batch_tag) function batchlas_batch_1(items)
        integer(c_int32_t), value :: items
        batchlas_batch_1 = batchlas_batch(int(items, c_int64_t))
    end function

    type(batchlas_ld_tag) function batchlas_ld(entries)
        integer(c_int64_t), value :: entries
        batchlas_ld = batchlas_ld_tag(entries)
    end function

    type(batchlas_ld_tag) function batchlas_ld_1(entries)
        integer(c_int32_t), value :: entries
        batchlas_ld_1 = batchlas_ld(int(entries, c_int64_t))
    end function

    type(batchlas_stride_tag) function batchlas_stride(entries)
        integer(c_int64_t), value :: entries
        batchlas_stride = batchlas_stride_tag(entries)
    end function

    type(batchlas_stride_tag) function batchlas_stride_1(entries)
        integer(c_int32_t), value :: entries
        batchlas_stride_1 = batchlas_stride(int(entries, c_int64_t))
    end function

    type(batchlas_inc_tag) function batchlas_inc(entries)
        integer(c_int64_t), value :: entries
        batchlas_inc = batchlas_inc_tag(entries)
    end function

    type(batchlas_inc_tag) function batchlas_inc_1(entries)
        integer(c_int32_t), value :: entries
        batchlas_inc_1 = batchlas_inc(int(entries, c_int64_t))
    end function

    type(batchlas_nnz_tag) function batchlas_nnz(entries)
        integer(c_int64_t), value :: entries
        batchlas_nnz = batchlas_nnz_tag(entries)
    end function

    type(batchlas_nnz_tag) function batchlas_nnz_1(entries)
        integer(c_int32_t), value :: entries
        batchlas_nnz_1 = batchlas_nnz(int(entries, c_int64_t))
    end function

    type(batchlas_kl_tag) function batchlas_kl(diagonals)
        integer(c_int64_t), value :: diagonals
        batchlas_kl = batchlas_kl_tag(diagonals)
    end function

    type(batchlas_kl_tag) function batchlas_kl_1(diagonals)
        integer(c_int32_t), value :: diagonals
        batchlas_kl_1 = batchlas_kl(int(diagonals, c_int64_t))
    end function

    type(batchlas_ku_tag) function batchlas_ku(diagonals)
        integer(c_int64_t), value :: diagonals
        batchlas_ku = batchlas_ku_tag(diagonals)
    end function

    type(batchlas_ku_tag) function batchlas_ku_1(diagonals)
        integer(c_int32_t), value :: diagonals
        batchlas_ku_1 = batchlas_ku(int(diagonals, c_int64_t))
    end function

    type(batchlas_ptrs) function batchlas_ptrs_as(array, type)
        type(c_ptr), value :: array
        integer(c_int), value :: type
        batchlas_ptrs_as = batchlas_ptrs(array, type)
    end function
end module
