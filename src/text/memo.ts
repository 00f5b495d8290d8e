const MOST_KEYS = 10_000;

/** Remembers a function's answers. It forgets them all when full, so that memory stays bounded. */
export function memoised<T>(answer: (key: string) => T): (key: string) => T {
  const answers = new Map<string, T>();
  return (key) => {
    const known = answers.get(key);
    if (known !== undefined) return known;
    if (answers.size === MOST_KEYS) answers.clear();
    const found = answer(key);
    // A copy, since a key that was cut from a block of input would keep the whole block in memory.
    answers.set(Buffer.from(key, 'utf16le').toString('utf16le'), found);
    return found;
  };
}

/** Builds the value on first use, so that start-up does not pay for it. */
export function lazy<T>(build: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= build();
    return value;
  };
}
