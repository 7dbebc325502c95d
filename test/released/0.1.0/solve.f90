! Solves 1000 small systems, on the GPU where there is one. Prints "1.000 2.000 3.000".
program solve
    use batchlas
    use, intrinsic :: iso_c_binding
    implicit none
    integer, parameter :: n = 3, batch = 1000
    real(c_double), allocatable, target :: a(:, :, :), b(:, :, :)
    type(c_ptr) :: queue
    type(batchlas_matrix) :: a_there, b_there
    integer :: item

    allocate(a(n, n, batch), b(n, 1, batch))
    do item = 1, batch
        a(:, :, item) = reshape([item + 1, -1, 0, -1, item + 1, -1, 0, -1, item + 1], [n, n])
        b(:, 1, item) = matmul(a(:, :, item), [1d0, 2d0, 3d0])
    end do

    call check(batchlas_queue_create_default(queue))
    a_there = batchlas_matrix_copy_of(queue, batchlas_view_of(a), batchlas_matrix_options(memory=BATCHLAS_DEVICE))
    b_there = batchlas_matrix_copy_of(queue, batchlas_view_of(b), batchlas_matrix_options(memory=BATCHLAS_DEVICE))
    call check(batchlas_posv(queue, a_there%view, b_there%view))
    call check(batchlas_copy(queue, b_there%view, batchlas_view_of(b)))
    call check(batchlas_queue_wait(queue))
    print "(f5.3, 2(1x, f5.3))", b(:, 1, batch)

    call batchlas_matrix_free(b_there)
    call batchlas_matrix_free(a_there)
    call batchlas_queue_destroy(queue)
contains
    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status /= BATCHLAS_OK) error stop batchlas_last_error()
    end subroutine
end program
