events = LOAD 'events.tsv' AS (id:long, user:chararray, time:chararray, action:chararray, city:chararray, page:chararray, quantity:int, amount:double);
cubed = CUBE events BY CUBE(action, city, quantity);
result = FOREACH cubed GENERATE FLATTEN(group), COUNT_STAR(cube), MAX(cube.amount);
STORE result INTO '$OUT';
