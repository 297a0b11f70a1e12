import type { CompletedPart, S3 } from "@aws-sdk/client-s3";
import type { ByteOutput } from "../file-system.js";
import type { Bucket } from "./s3-bucket.js";

// S3 takes at most 10,000 parts, each but the last of 5 MB to 5 GB. It copies 5 GB in one request.
const FIRST_PART_BYTES = 8 * 2 ** 20;
const COPY_PART_BYTES = 2 ** 30;

interface PartPlace {
  readonly Bucket: string;
  readonly Key: string;
  readonly UploadId: string | undefined;
  readonly PartNumber: number;
}

/** An object that is sent in parts, and appears when they are all there. */
class Multipart {
  readonly parts: CompletedPart[] = [];
  private UploadId?: string;

  constructor(
    private readonly bucket: Bucket,
    private readonly path: string,
  ) {}

  /** The sending gives the part's ETag. */
  add(send: (s3: S3, place: PartPlace) => Promise<string | undefined>): Promise<void> {
    return this.bucket.at(this.path, async (s3, object) => {
      const UploadId = (this.UploadId ??= (await s3.createMultipartUpload(object)).UploadId);
      const PartNumber = this.parts.length + 1;
      this.parts.push({ PartNumber, ETag: await send(s3, { ...object, UploadId, PartNumber }) });
    });
  }

  async complete(): Promise<void> {
    const upload = { UploadId: this.UploadId, MultipartUpload: { Parts: this.parts } };
    await this.bucket.at(this.path, (s3, object) =>
      s3.completeMultipartUpload({ ...object, ...upload }),
    );
  }

  /** Parts that are left lying are billed. The failure that led here is the one to report. */
  async abort(): Promise<void> {
    const { UploadId } = this;
    if (!UploadId) return;
    await this.bucket
      .at(this.path, (s3, object) => s3.abortMultipartUpload({ ...object, UploadId }))
      .catch(() => undefined);
  }
}

/** One part is on its way while the next is being filled. */
export function upload(bucket: Bucket, path: string): ByteOutput {
  const multipart = new Multipart(bucket, path);
  let pending: Buffer[] = [];
  let size = 0;
  let sending: Promise<void> | undefined;
  async function sendPending(): Promise<void> {
    await sending;
    const Body = Buffer.concat(pending);
    [pending, size] = [[], 0];
    sending = multipart.add(async (s3, place) => (await s3.uploadPart({ ...place, Body })).ETag);
    // A failure comes out of the next wait.
    sending.catch(() => undefined);
  }
  return {
    write(bytes) {
      pending.push(Buffer.from(bytes));
      size += bytes.length;
    },
    async drain() {
      if (size >= FIRST_PART_BYTES * 2 ** Math.floor(multipart.parts.length / 1000)) {
        await sendPending();
      }
    },
    async close() {
      if (!sending) {
        const Body = Buffer.concat(pending);
        return void (await bucket.at(path, (s3, object) => s3.putObject({ ...object, Body })));
      }
      if (size > 0) await sendPending();
      await sending;
      await multipart.complete();
    },
    async abandon() {
      await Promise.allSettled([sending]);
      await multipart.abort();
    },
  };
}

/** Copies within the server. */
export async function copyObject(bucket: Bucket, key: string, size: number, target: string) {
  const CopySource = [bucket.name, ...key.split("/")].map(encodeURIComponent).join("/");
  if (size <= COPY_PART_BYTES) {
    return void (await bucket.at(target, (s3, object) => s3.copyObject({ ...object, CopySource })));
  }
  const multipart = new Multipart(bucket, target);
  try {
    for (let start = 0; start < size; start += COPY_PART_BYTES) {
      const CopySourceRange = `bytes=${start}-${Math.min(size, start + COPY_PART_BYTES) - 1}`;
      await multipart.add(async (s3, place) => {
        const copied = await s3.uploadPartCopy({ ...place, CopySource, CopySourceRange });
        return copied.CopyPartResult?.ETag;
      });
    }
    await multipart.complete();
  } catch (error) {
    await multipart.abort();
    throw error;
  }
}
