import type * as Sdk from "@aws-sdk/client-s3";
import { fail, messageOf, PigError } from "../../errors.js";
import { mountHint } from "../drivers.js";
import type { Settings } from "../file-system.js";
import { LONGEST_SILENCE_MS } from "./ranged-input.js";

/** In a variable, so that bundlers leave the package out. */
const SDK_PACKAGE = "@aws-sdk/client-s3";
const KEYS_PER_DELETE = 1000;
const REQUESTS_AT_ONCE = 16;

const clients = /* @__PURE__ */ new Map<string, Sdk.S3>();

/** Hadoop's properties come first. What they leave open, the SDK looks for in its usual places. */
function configOf(settings: Settings): Sdk.S3ClientConfig {
  const get = (name: string) => settings.get(`fs.s3a.${name}`);
  const { env } = process;
  const accessKeyId = get("access.key") ?? settings.get("fs.s3n.awsAccessKeyId");
  const secretAccessKey = get("secret.key") ?? settings.get("fs.s3n.awsSecretAccessKey");
  const scheme = get("connection.ssl.enabled") === "false" ? "http" : "https";
  const address = get("endpoint") ?? env.AWS_ENDPOINT_URL_S3 ?? env.AWS_ENDPOINT_URL;
  const endpoint = address && (address.includes("://") ? address : `${scheme}://${address}`);
  return {
    endpoint,
    forcePathStyle: (get("path.style.access") ?? String(!!endpoint)) === "true",
    region: get("endpoint.region") ?? env.AWS_REGION ?? env.AWS_DEFAULT_REGION ?? "us-east-1",
    followRegionRedirects: true,
    credentials:
      accessKeyId && secretAccessKey
        ? { accessKeyId, secretAccessKey, sessionToken: get("session.token") }
        : undefined,
    maxAttempts: 5,
    // Not every server that speaks S3 knows the newer checksums.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    requestHandler: { connectionTimeout: 10_000, socketTimeout: LONGEST_SILENCE_MS },
  };
}

export const s3Library = {
  load: () => import(/* webpackIgnore: true */ /* @vite-ignore */ SDK_PACKAGE),
};

async function clientFor(config: Sdk.S3ClientConfig): Promise<Sdk.S3> {
  const sdk = (await s3Library
    .load()
    .catch(() =>
      fail("missing-package", `S3 paths need ${SDK_PACKAGE}`, `run: npm install ${SDK_PACKAGE}`),
    )) as typeof Sdk;
  const key = JSON.stringify(config);
  const client = clients.get(key) ?? new sdk.S3(structuredClone(config));
  clients.set(key, client);
  return client;
}

const statusOf = (error: unknown) =>
  (error as Partial<Sdk.S3ServiceException>).$metadata?.httpStatusCode;

/** Turns a refusal with this status into null. */
export function unless<T>(status: number, request: Promise<T>): Promise<T | null> {
  return request.catch((error: unknown) => {
    if (statusOf(error) === status) return null;
    throw error;
  });
}

/** Waits for all the work that has begun, also when some of it fails. */
export async function inParallel<T>(items: readonly T[], work: (item: T) => Promise<unknown>) {
  for (let i = 0; i < items.length; i += REQUESTS_AT_ONCE) {
    const begun = items.slice(i, i + REQUESTS_AT_ONCE).map(work);
    await Promise.allSettled(begun);
    await Promise.all(begun);
  }
}

/** The requests to one bucket. */
export class Bucket {
  readonly name: string;
  private readonly config: Sdk.S3ClientConfig;

  constructor(
    readonly server: string,
    settings: Settings,
  ) {
    this.name = server.split("//")[1];
    this.config = configOf(settings);
  }

  keyOf(path: string): string {
    return path.slice(this.server.length + 1);
  }

  /** What the keys below a folder start with. */
  prefixOf(folder: string): string {
    return folder === this.server ? "" : `${this.keyOf(folder)}/`;
  }

  /** Makes requests about a path, and words their failure. */
  async at<T>(
    path: string,
    work: (s3: Sdk.S3, object: { Bucket: string; Key: string }) => Promise<T>,
  ): Promise<T> {
    try {
      return await work(await clientFor(this.config), { Bucket: this.name, Key: this.keyOf(path) });
    } catch (error) {
      if (error instanceof PigError) throw error;
      const { name, code } = error as NodeJS.ErrnoException;
      const status = statusOf(error);
      if (!status) {
        const cause = messageOf(error) || code;
        fail("unreachable", `can't reach ${path}: ${cause}`, mountHint(this.server));
      }
      // The server's own words, and the error that holds them, may repeat a key or a token.
      const hint = status === 403 ? "check the credentials, and what they may do" : undefined;
      return fail("file-error", `S3 refused ${path}: ${name} (HTTP ${status})`, hint);
    }
  }

  /** Every object below a folder. With a delimiter, those in it, and its subfolders. */
  list(folder: string, { prefix = "", Delimiter }: { prefix?: string; Delimiter?: "/" } = {}) {
    return this.at(folder, async (s3, { Bucket }) => {
      const Prefix = this.prefixOf(folder) + prefix;
      const objects: (Sdk._Object & { Key: string })[] = [];
      const folders = new Set<string>();
      let ContinuationToken: string | undefined;
      do {
        const page = await s3.listObjectsV2({ Bucket, Prefix, Delimiter, ContinuationToken });
        for (const { Key, ...rest } of page.Contents ?? []) if (Key) objects.push({ Key, ...rest });
        for (const { Prefix } of page.CommonPrefixes ?? []) if (Prefix) folders.add(Prefix);
        ContinuationToken = page.IsTruncated ? page.NextContinuationToken : undefined;
      } while (ContinuationToken);
      return { objects, folders };
    });
  }

  /** Null if there is no such object. */
  readText(path: string): Promise<string | null> {
    return this.at(path, async (s3, object) => {
      return (await unless(404, s3.getObject(object)))?.Body?.transformToString() ?? null;
    });
  }

  delete(folder: string, keys: readonly string[]): Promise<void> {
    return this.at(folder, async (s3, { Bucket }) => {
      for (let i = 0; i < keys.length; i += KEYS_PER_DELETE) {
        const Objects = keys.slice(i, i + KEYS_PER_DELETE).map((Key) => ({ Key }));
        const answer = await s3.deleteObjects({ Bucket, Delete: { Objects, Quiet: true } });
        const [first] = answer.Errors ?? [];
        if (first)
          fail("file-error", `S3 refused to remove ${this.server}/${first.Key}: ${first.Code}`);
      }
    });
  }
}
