-- Each author's posts as URL slugs, with the geometric mean of their ratings.
REGISTER 'udfs.ts' USING typescript AS my;

posts = LOAD 'posts.tsv' AS (author:chararray, title:chararray, rating:double);
slugged = FOREACH posts GENERATE author, my.slug(title) AS slug, rating;
by_author = GROUP slugged BY author;
authors = FOREACH by_author {
  in_order = ORDER slugged BY slug;
  GENERATE group, my.geometricMean(slugged.rating), in_order.slug;
};
sorted = ORDER authors BY group;
DUMP sorted;
