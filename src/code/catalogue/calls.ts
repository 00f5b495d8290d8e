/** What a call of a library does. Unless a role says otherwise, its argument is the one that the role is about. */
export type Role =
  // Sources
  | 'environment' // all variables, as a map
  | 'variable' // one variable by name, or all when it is given none
  | 'secret' // a credential that is no variable or file. In place of an argument stands its name
  | 'input' // a request to the program's own server
  | 'read' // a file's content
  | 'open' // a file to read or write
  | 'list' // the paths in a folder
  | 'pack' // puts a file or folder into the receiver, an archive
  | 'archive' // packs the folder that it is given into the file named first
  // The network
  | 'request' // sends its arguments to an address, and gives the answer
  | 'client' // makes requests through its methods
  | 'socket'
  | 'listen'
  | 'lookup' // asks a name server, which learns the name
  | 'download' // saves the address in its first argument to the path in this one
  | 'upload' // sends its arguments to a store that they name. This argument, if any, is a file's path
  // Sinks
  | 'evaluate' // runs text in this language
  | 'defer' // as `evaluate`, but nearly always given a function
  | 'shell' // runs text in a shell, or a list of words as a program
  | 'spawn' // runs a program with the arguments that follow
  | 'builder' // as `spawn`, but its methods add arguments before it starts
  | 'load' // runs the file at a path
  | 'deserialise' // reads a format that can run code
  | 'stdin' // makes a stream this process's input
  | 'write' // writes the next argument to this path
  | 'copy' // copies this path to the next
  | 'remove' // deletes a tree
  | 'query' // gives text to a database
  // Decoders
  | 'decode'
  | 'unpack' // as `decode`, but so common that it counts only on data that is written in the program
  | 'buffer' // decodes when the next argument names an encoding
  // Helpers
  | 'home'
  | 'temp'
  | 'scratch' // opens a new temporary file
  | 'interpreter' // the path of this language's own program
  | 'path' // joins its arguments with slashes
  | 'same' // gives its argument back
  | 'format' // fills a template with the arguments that follow
  | 'into' // moves its other arguments, or else its receiver, into this one
  | 'global'; // the object that holds the global names

/** Stands for the receiver in place of an argument's index. */
export const RECEIVER = -1;
export const LAST = -2;
/** The role is about no argument. */
export const NONE = 99;

/**
 * One line of a catalogue. `names` are separated by blanks, `a.{b,c}` means `a.b` and `a.c`, and `*.a` is that method
 * of anything. A call's result is named as the call is, so `boto3.client.put_object` is a method of a client.
 */
export type Row = readonly [names: string, role: Role, argument?: number | string];

export interface Api {
  name: string;
  role: Role;
  argument: number;
  label?: string;
}

function expand(name: string): string[] {
  const [open, close] = [name.indexOf('{'), name.indexOf('}')];
  if (open === -1) return [name];
  const choices = name.slice(open + 1, close).split(',');
  return choices.flatMap((choice) => expand(name.slice(0, open) + choice + name.slice(close + 1)));
}

export const namesIn = (names: string): string[] => names.split(' ').flatMap(expand);

export function apisOf(rows: readonly Row[]): Api[] {
  return rows.flatMap(([names, role, argument = 0]) =>
    namesIn(names).map((name) =>
      typeof argument === 'string' ? { name, role, argument: 0, label: argument } : { name, role, argument },
    ),
  );
}

/** Words that many libraries use. They mean a catalogued call only together with its module. */
const COMMON_WORDS = new Set(
  (
    'get post put patch delete head options request send open read write new create run call start load loads connect ' +
    'client session query resolve lookup parse from join copy rename move remove add stream list env environ args ' +
    'body form json data headers params cookies values files text string decode home command exec sync default config ' +
    'listen dial do upload download file path url uri fetch init socket script cmd sh bind var vars fork all compile ' +
    'context header walk format unpack connection server agent execute shell task process reader set object eval ' +
    'system invoke commands websocket encode timeout auth extend pipeline chrome firefox edge brave ' +
    'param cookie builder objects assembly parsed'
  ).split(' '),
);

export function isCommonWord(word: string): boolean {
  return COMMON_WORDS.has(word.toLowerCase());
}

const lastOf = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

/** The catalogued calls of one language. */
export class Catalogue {
  readonly #byLastSegment = new Map<string, Api[]>();
  #unlisted = '';

  constructor(rows: readonly Row[]) {
    for (const api of apisOf(rows)) {
      const last = lastOf(api.name);
      if (!this.#byLastSegment.get(last)?.push(api)) this.#byLastSegment.set(last, [api]);
    }
  }

  /**
   * `name` may have more segments in front than the catalogue lists. If its first is `unbound`, as in a hunk that lacks
   * the file's imports, it may also have fewer.
   */
  find(name: string, unbound = false): Api | undefined {
    // One name is mostly asked about several times in a row.
    if (name === this.#unlisted) return undefined;
    const candidates = this.#byLastSegment.get(lastOf(name));
    if (!candidates) {
      this.#unlisted = name;
      return undefined;
    }
    const isTelling = unbound && (name.includes('.') || !isCommonWord(name));
    return (
      candidates.find((api) => api.name === name || (api.name.includes('.') && name.endsWith(`.${api.name}`))) ??
      candidates.find(
        (api) => (api.name[0] === '*' && name.includes('.')) || (isTelling && api.name.endsWith(`.${name}`)),
      )
    );
  }
}
