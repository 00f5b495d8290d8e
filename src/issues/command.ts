import { sameName } from '../github/issues.ts';

const PLAIN_COMMANDS = ['again', 'not-duplicate', 'waiting', 'mute', 'unmute'] as const;

export type Command =
  { name: (typeof PLAIN_COMMANDS)[number] } | { name: 'duplicate'; original: number } | { name: 'ask' };

export function parseCommand(body: string): Command | undefined {
  const [line = '', ...laterLines] = body.trim().split('\n');
  const [prefix, written = '', ...rest] = line.trim().split(/\s+/);
  if (prefix?.toLowerCase() !== '/assistant') return undefined;
  const name = written.toLowerCase();
  if (name === 'ask') return rest.length + laterLines.length > 0 ? { name } : undefined;
  if (name === 'duplicate') {
    const original = /^#?([1-9]\d{0,8})$/.exec(rest.join(' '))?.[1];
    return original ? { name, original: Number(original) } : undefined;
  }
  const plain = PLAIN_COMMANDS.find((known) => known === name);
  return plain && rest.length === 0 ? { name: plain } : undefined;
}

/** The command on a comment's first line. One that is mistyped, or not its author's to give, is an ordinary comment. */
export function commandIn(body: string, author: { isMaintainer: boolean; isReporter: boolean }): Command | undefined {
  const command = parseCommand(body);
  const isForReporters = command?.name === 'again' || command?.name === 'not-duplicate';
  return author.isMaintainer || (author.isReporter && isForReporters) ? command : undefined;
}

/** Anyone may ask this. It is no command: the rest of the comment still counts as an answer or an objection. */
export function asksToOptOut(body: string | null | undefined): boolean {
  return /^\/assistant[ \t]+opt-out(?!\S)/i.test((body ?? '').trimStart());
}

interface Post {
  body?: string | null;
  user: { login: string } | null;
}

/** Whether a post's author has asked, in one of these comments, to keep the model away. */
export function hasOptedOut(comments: readonly Post[], post: Post | undefined): boolean {
  return comments.some(({ body, user }) => user && sameName(post?.user?.login, user.login) && asksToOptOut(body));
}
