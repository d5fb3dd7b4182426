# A shop's visits, as 09:05-17:30 and the visitor's full name, to the end of the file. Who stayed longest?
repeat until eof  where rounds <= 1000
  h1 ~ ":" ~ m1 ~ "-" ~ h2 ~ ":" ~ m2 name  where 0 <= h1, h2 <= 23; 0 <= m1, m2 <= 59;
    h1, m1, h2, m2 with 2 digits; 60 * h1 + m1 < 60 * h2 + m2;
    name matches "[A-Z][a-z]*( [A-Z][a-z]*)*", |name| <= 40
