! A Fortran program with one kernel in a module.
module physics
contains
  subroutine relax(x, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: x(n)
    integer :: i
    do i = 2, n
      x(i) = 1 + exp(-x(i - 1)) / x(i)
    end do
  end subroutine
end module

program host
  use physics
  real(8) :: x(1000) = 1
  real :: seconds = 0
  integer :: i
  do while (seconds < 0.3)
    do i = 1, 100
      call relax(x, 1000)
    end do
    call cpu_time(seconds)
  end do
  print *, x(1000)
end program
