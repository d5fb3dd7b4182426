# Each number is the product of two different primes. Print the smaller.
t  where 1 <= t <= 100
repeat t
  hidden p q  where 2 <= p < q <= 10^18, prime p, prime q
  n           where n == p * q, n <= 10^18
