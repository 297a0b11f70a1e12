"""Runs one of the benchmark's jobs in Spark SQL: spark-submit spark-sql.py JOB DATA OUTPUT"""

import sys

from pyspark.sql import SparkSession

# Explicit types, so that Spark doesn't read a file twice.
TABLES = {
    "events.tsv": "id BIGINT, user STRING, time STRING, action STRING, city STRING, page STRING,"
    " quantity INT, amount DOUBLE",
    "refunds.tsv": "id BIGINT, reason STRING, refunded DOUBLE",
}
QUERIES = {
    "word-count": "SELECT word, count(*) FROM (SELECT explode(split(value, ' ')) AS word FROM text)"
    " GROUP BY word",
    "join-large": "SELECT events.id, events.user, reason, refunded"
    " FROM events LEFT JOIN refunds ON events.id = refunds.id",
    "order": "SELECT id, events.user, time, page FROM events ORDER BY time DESC, id",
}

job, data, output = sys.argv[1:]
spark = SparkSession.builder.getOrCreate()
if job == "word-count":
    spark.read.text(f"{data}/text.txt").createTempView("text")
else:
    for file, schema in TABLES.items():
        table = spark.read.csv(f"{data}/{file}", schema, sep="\t", quote="")
        table.createTempView(file.removesuffix(".tsv"))
spark.sql(QUERIES[job]).write.csv(output, sep="\t", quote="", emptyValue="")
spark.stop()
