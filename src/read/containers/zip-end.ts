const END_RECORD_BYTES = 22;
/** The record that ends a zip, with its longest comment. */
export const ZIP_TAIL_BYTES: number = END_RECORD_BYTES + 0xffff;

/** Where the record that ends a zip stands, and where its comment ends. */
export function zipEndIn(tail: Buffer): { at: number; end: number } | undefined {
  const at = tail.length < END_RECORD_BYTES ? -1 : tail.lastIndexOf('PK\x05\x06', -END_RECORD_BYTES, 'latin1');
  const end = at === -1 ? Number.POSITIVE_INFINITY : at + END_RECORD_BYTES + tail.readUInt16LE(at + 20);
  return end <= tail.length ? { at, end } : undefined;
}

/** Zip tools read from the end, so a program, a script or a picture can have an archive behind it. */
export function endsInZip(bytes: Buffer): boolean {
  const tail = bytes.subarray(-ZIP_TAIL_BYTES);
  const record = zipEndIn(tail);
  return record?.end === tail.length && tail.readUInt16LE(record.at + 10) > 0;
}
