declare module 'unbzip2-stream/lib/bzip2.js' {
  type ReadBits = (count: number | null) => number;
  const decoder: {
    /** Gives the size of a block, in units of 100,000 bytes. */
    header(bits: ReadBits): number;
    /** Unpacks one block, and gives the checksum so far, or `null` at the end of the stream. */
    decompress(
      bits: ReadBits,
      write: (byte: number) => void,
      block: Int32Array,
      size: number,
      sum: number,
    ): number | null;
  };
  export default decoder;
}
