// A task's socket to Spark carries frames: two 32-bit sizes, a name and bytes.
import { fs } from "../files/local.js";

const HEADER_BYTES = 8;

function readExactly(socket: number, size: number): Buffer {
  const bytes = Buffer.allocUnsafe(size);
  for (let done = 0; done < size;) {
    const count = fs.readSync(socket, bytes, done, size - done, null);
    if (count === 0) throw new Error("Spark has closed the task's socket");
    done += count;
  }
  return bytes;
}

export function readFrame(socket: number): { name: string; bytes: Buffer } {
  const header = readExactly(socket, HEADER_BYTES);
  const name = readExactly(socket, header.readUInt32LE(0)).toString();
  return { name, bytes: readExactly(socket, header.readUInt32LE(4)) };
}

export function writeFrame(socket: number, name: string, bytes: Buffer): void {
  const header = Buffer.alloc(HEADER_BYTES + name.length);
  header.writeUInt32LE(name.length, 0);
  header.writeUInt32LE(bytes.length, 4);
  header.write(name, HEADER_BYTES);
  fs.writeFileSync(socket, header);
  fs.writeFileSync(socket, bytes);
}
