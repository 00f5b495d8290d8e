/**
 * What stands for `<sup>` or `<sub>` on either side of its text, since `10<sup>6</sup>` is not 106. One that follows no
 * word is small print, and needs no mark.
 */
export function scriptMarks(tag: 'sup' | 'sub', before: string, text: string): [open: string, close: string] {
  if (text.trim() === '' || !/\S$/.test(before)) return ['', ''];
  const mark = tag === 'sup' ? '^' : '_';
  return /^[\p{L}\p{N}]+$|^\[.*\]$/u.test(text) ? [mark, ''] : [`${mark}(`, ')'];
}
