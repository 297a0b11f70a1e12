events = LOAD 'events.tsv' AS (id:long, user:chararray, time:chararray, action:chararray, city:chararray, page:chararray, quantity:int, amount:double);
SPLIT events INTO bought IF action == 'buy', others OTHERWISE;
by_city = FOREACH (GROUP others BY city) GENERATE group, COUNT(others);
by_user = FOREACH (GROUP bought BY user) GENERATE group, SUM(bought.quantity);
STORE by_city INTO '$OUT/cities';
STORE by_user INTO '$OUT/users';
