// What a module can `link`. A codec is loaded only when a file needs it.
import { decode as decodeBzip2 } from "./codecs/bzip2.js";
import type { Drivers } from "./drivers.js";
import { findRoots } from "./glob.js";
import { s3 } from "./remote/s3.js";
import { webHdfs } from "./remote/webhdfs.js";

export const globs: Drivers = { findRoots };

export const decoders: Drivers = {
  decoders: {
    bz2: () => Promise.resolve(decodeBzip2),
    snappy: async () => (await import("./codecs/snappy.js")).decode,
  },
};

export const bzip2Encoder: Drivers = {
  bz2Encoder: async () => (await import("./codecs/bzip2-encoder.js")).loadEncoder(),
};

export const snappyEncoder: Drivers = {
  snappyEncoder: async () => (await import("./codecs/snappy.js")).encode,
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
