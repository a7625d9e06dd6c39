\\ The baselines for sweeps: the same answers from PARI/GP's own functions.

\\ The sum of `period` over from <= m <= to, for from >= 2.
sum_of_periods(from, to) =
{
  my(total = 0, g, order);
  forstep(n = 2*from - 1, 2*to - 1, 2,
    g = Mod(2, n);
    order = znorder(g);
    total += if(order % 2 || g^(order \ 2) != -1, order, order \ 2));
  total;
}

\\ The number of m <= to with a full orbit. Only primes that are not 1 modulo 8 can have one, and
\\ 2 is a square modulo those that are 7.
count_full(to) =
{
  my(total = 1, residue);
  forprime(n = 3, 2*to - 1,
    residue = n % 8;
    if(residue > 1 && znorder(Mod(2, n), n - 1) << (residue == 7) == n - 1, total++));
  total;
}

\\ The primes with base^(p-1) = 1 modulo p^2.
count_wieferich(base, from, to) =
{
  my(total = 0);
  forprime(p = from, to, if(Mod(base, p^2)^(p - 1) == 1, total++));
  total;
}

\\ The primes and pseudoprimes to base 2.
count_probable_primes(from, to) = sum(n = from, to, Mod(2, n)^(n - 1) == 1);

sum_of_roots(from, to) =
{
  my(total = 0);
  forprime(p = from, to, total += lift(znprimroot(p)));
  total;
}

\\ The primes with 2 and 3 as primitive roots. Both are nonsquares only for p = +-5 modulo 24.
count_both_roots(from, to) =
{
  my(total = 0, group);
  forprime(p = from, to,
    if(p % 24 != 5 && p % 24 != 19, next);
    group = [p - 1, factor(p - 1)];
    total += znorder(Mod(2, p), group) == p - 1 && znorder(Mod(3, p), group) == p - 1);
  total;
}

\\ The number of m > 1 with this period k. Their N divide 2^k - 1 or 2^k + 1.
count_with_period(k) =
{
  my(moduli = setunion(divisors(2^k - 1), divisors(2^k + 1)));
  #select(n -> n > 1 && sum_of_periods((n + 1) / 2, (n + 1) / 2) == k, moduli);
}

\\ The least odd prime modulo which 2 has the index n, for each n up to `to`. Returns the last.
least_primes_by_index(to) =
{
  my(p, step);
  for(n = 1, to,
    step = lcm(2, n);
    p = 1 + step;
    while(!ispseudoprime(p) || Mod(2, p)^((p-1)/n) != 1 || znorder(Mod(2, p), (p-1)/n) * n != p-1,
      p += step));
  p;
}
