import { blocksOf } from './blocks.ts';

/** "On Monday, Ann wrote:", which mail programs may wrap, in the languages that are most often seen. */
const ATTRIBUTION =
  /(?:^|\n)(?:(?:On|Am|Le|El|Il|Em|Op) (?=.{0,80}\d)[\s\S]{0,250}?\b(?:wrote|schrieb|a écrit|escribió|ha scritto|escreveu|schreef)\b[\s\S]{0,150}|.{0,200}(?:写道|написал\S{0,3})) ?[:：]$/;
/** Outlook and its kind put the earlier mail below a header, and do not quote it. */
const EARLIER_MAIL =
  /(?:^|\n)(?:-{2,} ?(?:Original Message|Ursprüngliche Nachricht|原始邮件) ?-{2,}|(?:From|Von|De): .*\n(?:Sent|Gesendet|Envoyé|Enviado|Date): )/i;
/** GitHub's own address, or what is left of one that it has masked. An issue about mail can show such a header too. */
const FROM_GITHUB = /@(?:\w+\.)?github\.com|@\.?\*\*|Reply to this email directly|Subject: Re: \[[\w.-]+\/[\w.-]+\]/;
const FOOTER = /^(?:[—-]+\n)?(?:Reply to this email directly|You are receiving this because)/;
const SIGNATURE = /^--\n/;
const DEVICE = /(?:^|\n)(?:Sent from my |Get Outlook for |Von meinem .{1,30} gesendet).{0,40}$/;
/** What follows "--" and is longer than this is part of the message. */
const MOST_SIGNATURE_LINES = 10;

/** A visible text without the earlier mail that a reply quotes, and without its signature. Code is never touched. */
export function withoutMailTrail(visible: string): string {
  const blocks = blocksOf(visible);
  const isReply = FROM_GITHUB.test(visible);
  const kept: string[] = [];
  let isInQuotedMail = false;
  for (const [at, { kind, text }] of blocks.entries()) {
    if (kind === 'quote' && (isInQuotedMail || text.includes('Reply to this email directly'))) continue;
    isInQuotedMail = kind === 'prose' && blocks[at + 1]?.kind === 'quote' && ATTRIBUTION.test(text);
    if (kind !== 'prose') {
      kept.push(text);
      continue;
    }
    const end = FOOTER.test(text) ? 0 : isReply ? text.search(EARLIER_MAIL) : -1;
    if (end >= 0) return [...kept, text.slice(0, end)].filter(Boolean).join('\n\n');
    if (SIGNATURE.test(text) && text.split('\n').length <= MOST_SIGNATURE_LINES) continue;
    kept.push((isInQuotedMail ? text.replace(ATTRIBUTION, '') : text).replace(DEVICE, ''));
  }
  return kept.filter(Boolean).join('\n\n');
}
