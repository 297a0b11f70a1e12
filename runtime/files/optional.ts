// What a module can `link`. A codec is loaded only when a file needs it.
import type { Drivers } from "./drivers.js";
import { findRoots } from "./glob.js";
import { s3 } from "./remote/s3.js";
import { webHdfs } from "./remote/webhdfs.js";

export const globs: Drivers = { findRoots };

export const codecs: Drivers = {
  codecs: {
    bz2: async () => (await import("./codecs/bzip2.js")).bzip2,
    zst: async () => (await import("./codecs/zstd.js")).zstd,
    snappy: async () => (await import("./codecs/snappy.js")).snappy,
  },
};

export const remoteFiles: Drivers = {
  fileSystems: {
    "hdfs:": webHdfs,
    "webhdfs:": webHdfs,
    "swebhdfs:": webHdfs,
    "s3:": s3,
    "s3a:": s3,
    "s3n:": s3,
  },
};
