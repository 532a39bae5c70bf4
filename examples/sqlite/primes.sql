-- The widest gaps between the primes below 10,000.
CREATE TABLE number(n INTEGER PRIMARY KEY);
WITH RECURSIVE up(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM up WHERE n < 9999)
INSERT INTO number SELECT n FROM up;

CREATE TABLE prime AS
SELECT n FROM number AS a
WHERE NOT EXISTS (SELECT 1 FROM number AS b WHERE b.n < min(a.n, 100) AND a.n % b.n = 0);

SELECT count(*) || ' primes' FROM prime;
SELECT printf('a gap of %d after %d', gap, n)
FROM (SELECT n, lead(n) OVER (ORDER BY n) - n AS gap FROM prime)
ORDER BY gap DESC, n LIMIT 3;
