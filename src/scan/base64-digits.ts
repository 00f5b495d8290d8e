/** The base64 digits that these bytes alone decide, when `offset` unknown bytes stand before them. */
export function base64DigitsAt(offset: number, bytes: Buffer): string {
  return Buffer.concat([Buffer.alloc(offset), bytes])
    .toString('base64')
    .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
}
