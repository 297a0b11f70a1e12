// Big integers as Java's BigInteger stores them: two's complement, the highest byte first.

export function bigIntFromBytes(bytes: Uint8Array): bigint {
  const hex = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("hex");
  return BigInt.asIntN(8 * bytes.length, BigInt(`0x0${hex}`));
}

export function bigIntToBytes(value: bigint): Buffer {
  const length = ((value < 0n ? ~value : value).toString(2).length >> 3) + 1;
  return Buffer.from(
    BigInt.asUintN(8 * length, value)
      .toString(16)
      .padStart(2 * length, "0"),
    "hex",
  );
}
