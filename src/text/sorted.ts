/** The index of the first item that stands at or after the place. The items are in order. */
export function firstFrom<Item>(items: ArrayLike<Item>, place: number, placeOf: (item: Item) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (placeOf(items[middle] as Item) < place) low = middle + 1;
    else high = middle;
  }
  return low;
}
