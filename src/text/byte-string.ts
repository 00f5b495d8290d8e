// A byte string has one character for each byte, so its offsets are those of the bytes.

export const isAsciiString = (bytes: string): boolean => !/[\x80-\xff]/.test(bytes);

export const toByteString = (text: string): string => Buffer.from(text).toString('latin1');

export const fromByteString = (bytes: string): string =>
  isAsciiString(bytes) ? bytes : Buffer.from(bytes, 'latin1').toString();
