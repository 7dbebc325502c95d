! The body of batchlas_vector_view_of for a list `x` of any `type`, cut into `batch` vectors of equal size.
integer(c_int), intent(in), optional :: batch
integer(c_int64_t) :: first, last, items, length
type(c_ptr) :: corners(0:3)
items = size(x, kind=c_int64_t)
length = 1
if (present(batch)) then
    length = items / max(batch, 1)
    if (length * batch /= items) length = -1 ! which the view refuses
    items = batch
end if
corners = c_null_ptr
if (items > 0 .and. length > 0) then
    first = lbound(x, 1, c_int64_t)
    last = ubound(x, 1, c_int64_t)
    corners = c_loc(x(first))
    if (length > 1) corners(2) = c_loc(x(first + 1))
    if (items > 1) corners(3) = c_loc(x(min(first + length, last)))
end if
view = first_row(matrices_in(type, [1_c_int64_t, length, items], corners))
