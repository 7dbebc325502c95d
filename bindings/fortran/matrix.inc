! The body of batchlas_view_of for one matrix `a` of any `type`.
integer(c_int64_t) :: first(2), next(2)
type(c_ptr) :: corners(0:3)
corners = c_null_ptr
if (size(a, kind=c_int64_t) > 0) then
    first = lbound(a, kind=c_int64_t)
    next = min(first + 1, ubound(a, kind=c_int64_t))
    corners = c_loc(a(first(1), first(2)))
    corners(1:2) = [c_loc(a(next(1), first(2))), c_loc(a(first(1), next(2)))]
end if
view = matrices_in(type, [shape(a, c_int64_t), 1_c_int64_t], corners)
