// A Spark cluster on loopback, from what install.sh has installed.
import { installed } from "./servers.js";

export const sparkEnvironment = () => ({
  SPARK_HOME: installed("spark/pyspark"),
  SPARK_SCALA_VERSION: "2.13",
  SPARK_LOCAL_IP: "127.0.0.1",
});

const conf = (properties) =>
  Object.entries(properties).flatMap(([key, value]) => ["--conf", `spark.${key}=${value}`]);

export const TWO_EXECUTORS = [
  ...["--master", "local-cluster[2,1,1024]"],
  ...conf({ "ui.enabled": false }),
];

const SHORT_LIVED_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

/** For jobs that are too small to repay optimized Java, or waiting for a well-placed executor. */
export const QUICK_START = conf({
  "driver.extraJavaOptions": SHORT_LIVED_JAVA,
  "executor.extraJavaOptions": SHORT_LIVED_JAVA,
  "locality.wait": 0,
  "ui.enabled": false,
});
