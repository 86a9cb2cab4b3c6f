-- Fills, indexes, joins and thins out a table of made-up payments.
CREATE TABLE payment(id INTEGER PRIMARY KEY, account INTEGER, amount INTEGER, note TEXT);
WITH RECURSIVE counter(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 100000)
INSERT INTO payment
SELECT n, n * 7919 % 4999, n * 31 % 1000, printf('%d %.*c', n * 104729 % 100003, n % 120, 'x')
FROM counter;
CREATE INDEX by_account ON payment(account);
CREATE INDEX by_note ON payment(note);
SELECT sum(length(notes)) FROM (SELECT group_concat(upper(note)) notes FROM payment GROUP BY account);
DELETE FROM payment WHERE id % 3 = 0;
SELECT count(*), sum(a.amount) FROM payment a JOIN payment b ON a.account = b.id WHERE b.amount > 500;
