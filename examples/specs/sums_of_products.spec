# Work out an expression of positive numbers, + and *, modulo a prime.
p  where 2 <= p <= 10^9 + 7, prime p
s  where s matches "[1-9]\d*([+*][1-9]\d*)*", |s| <= 10^5
