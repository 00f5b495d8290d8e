import { UserError } from '../text/errors.ts';

/** All that a pipe brings. It has no size to ask for and may never end, so reading stops at the limit. */
export async function readPiped(
  pipe: AsyncIterable<Buffer | string>,
  maxBytes: number,
  advice: string,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of pipe) {
    const bytes = Buffer.from(chunk);
    size += bytes.length;
    if (size > maxBytes) throw new UserError(`The piped input is larger than the limit of ${maxBytes} bytes.`, advice);
    chunks.push(bytes);
  }
  return Buffer.concat(chunks);
}
