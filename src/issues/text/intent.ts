// What a comment means, as far as its words show without a model. Each test errs towards keeping the issue open.
import { sameName } from '../../github/issues.ts';
import { readInbound } from '../../markdown/inbound.ts';
import { blocksOf } from './blocks.ts';
import { withoutMailTrail } from './mail.ts';

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(`(?<![\\p{L}\\w'])(?:${patterns.map(({ source }) => source).join('|')})(?!\\p{L})`, 'u');

const REQUEST = anyOf(
  /(?:please|pls|kindly),? (?:also )?(?:add|answer|attach|check|confirm|describe|explain|fill|give|include|paste|post|provide|reply|run|send|share|show|tell|test|try|update|upgrade|upload)/,
  /bitte (?:\S+ ){0,5}(?:schick|send|häng|anhäng|ergänz|prüf|test|probier)\p{L}*|(?:schick|sende|häng|ergänz|prüf|teste|probier)\p{L}* (?:\S+ ){0,2}bitte/u,
  /(?:can|could|would) you|let (?:us|me) know|(?:i|we)(?: would|'d| still)? need/,
  /needs? (?:more|an?|the|some)|more (?:info|information|details)|waiting (?:for|on) (?:you|your|the reporter|an?|more)|try (?:it|this|again|the|with|without)/,
  /(?:can't|cannot|couldn't|could not|unable to|not able to) (?:reproduce|repro|replicate)|works for me/,
  /any (?:news|updates?)|ping|would (?:help|do|be (?:helpful|useful|great))/,
  /(?:provide|attach|share|send|post|paste) (?:us|me|a|an|the|your|some)/,
);
const TAKING_ON = anyOf(
  /reproduc(?:ed|es|ible)|repro(?:'?d|ed|s)|confirm(?:ed|ing)/,
  /(?:can|could|able to|managed to) (?:\w+ )?(?:reproduce|repro|replicate|confirm)/,
  /(?:(?:i|we)(?:'ll| can| should| plan to)|will|going to|let me) (?:\w+ ){0,3}(?:fix|fixed|look|investigate|work|take|handle|patch|address|dig|debug|tackle)/,
  /(?:i|we)(?:'ll| will) (?!(?:\w+ly )?(?:need|wait|close|have to|assume|be (?:closing|happy)|mark|re-?open))\w+/,
  /taking (?:this|it|a look)|(?:to|assigning) myself|self-assign\w*|^ ?on it|(?:i'm|i am|we're|we are) working|(?:i|we) have a (?:pr|fix|patch)|my (?:fault|bad|mistake)/,
  /(?:working|looking|digging) (?:on|into|at) (?:it|this|that|a fix)|investigating|(?:i'm|we're) on it|on (?:my|our|the) (?:list|roadmap)/,
  /(?:is|\w+'s|looks like|seems like|definitely|indeed) (?:\w+ )?an? (?:\w+ )?(?:bug|regression)/,
  /good catch|found the (?:cause|bug|problem)|root cause is|our (?:bug|fault)/,
  /(?:see|seeing|get|getting|hit|hitting|happens) (?:(?:\w+ ){1,3}(?:too|as well)|the same)/,
  /(?:keep|leave|keeping|leaving) (?:\w+ ){0,2}open|(?:prs?|pull requests?|patch(?:es)?|contributions?) (?:\w+ ){0,2}welcome/,
  /(?:fix|patch) (?:is )?(?:coming|incoming|on (?:its|the) way|in progress)/,
  /bestätigt|reproduziert|reproduzierbar|kann (?:\w+ ){1,3}(?:reproduzieren|nachvollziehen|bestätigen)|kümmere mich|schaue? (?:ich )?mir/,
);
/** Earlier in their clause, these make such words a denial, a condition or a request to the reporter. */
const UNREAL =
  /n't\b|\b(?:not|no|never|cannot|unable|nicht|if|whether|once|until|unless|when|so|before|you|please|minimal|needs?|without)\b/;
/** As in "a reproducible example". */
const NAMES_AN_EXAMPLE = /^ (?:example|case|test|steps|project|repo|script|sample)/;

/** Stands for the original's number, so that the forms below need no open slot. */
const ORIGINAL = '#original';
const THE_OTHER = `(?:(?:that|the other) (?:one|issue)|the original|${ORIGINAL})`;
/** Each of these and of the agreements is a whole clause, with no room for a word about the problem. */
const COURTESIES = [
  /(?:many )?(?:thanks?|thank you|thx|ty|cheers)(?: a lot| so much| very much)?(?: @[\w-]+)?(?: for (?:the|your) (?:quick )?(?:link|pointer|hint|info|help|reply|response|report)| for (?:reporting|letting me know))?/,
  /(?:sorry|apologies)(?: (?:for|about) (?:that|the (?:noise|duplicate|dupe)))?|w?h?oops|ah|oh|hi|hello/,
  /(?:vielen )?danke?(?: schön| sehr)?(?: für den (?:hinweis|link))?|merci|gracias|obrigad[oa]|спасибо|谢谢|ありがとう(?:ございま(?:す|した))?/,
].map(({ source }) => source);
const AGREEMENTS = [
  `ok|okay|alright|understood|got it|yes|yep|yeah|yup|ja|stimmt|genau|(?:i )?agreed?|indeed|correct|(?:you're )?right`,
  `(?:that )?makes sense|sounds good|fair enough|lgtm`,
  `(?:(?:it's|(?:it|this) is|confirmed as|closing as) )?(?:an? |ein )?(?:duplicate|dupe?|duplikat)(?: (?:of|von) ${ORIGINAL})?`,
  `same (?:root )?cause(?: as ${ORIGINAL})?|same as ${ORIGINAL}`,
  `(?:i )?(?:missed|overlooked|(?:didn't|did not) (?:see|find|notice)) ${THE_OTHER}`,
  `(?:i'll|i will) (?:follow|watch|subscribe to|keep an eye on) ${THE_OTHER}|let's (?:track (?:it|this)|continue) in ${ORIGINAL}`,
];
const COURTESY = new RegExp(`^(?:${COURTESIES.join('|')})$`, 'u');
const ACCEPTANCE = new RegExp(`^(?:(?:ok|okay|yes|ah|oh) )?(?:${[...COURTESIES, ...AGREEMENTS].join('|')})$`, 'u');
const FRIENDLY_SIGNS = /[👍🙏][\u{1f3fb}-\u{1f3ff}]?|:(?:\+1|thumbsup|pray):|:-?\)/gu;
const MOST_ACCEPTING_CLAUSES = 5;

type Body = string | null | undefined;

/** The writer's own prose in lower case, and whether the comment holds anything besides, such as code or a quotation. */
function spoken(body: Body): { words: string; hasMore: boolean } {
  const { visible, complete } = readInbound(body ?? '');
  const blocks = blocksOf(withoutMailTrail(visible));
  const prose = blocks.filter(({ kind }) => kind === 'prose').map(({ text }) => text);
  const words = prose.join('\n\n').toLowerCase().replaceAll('’', "'");
  return { words, hasMore: !complete || prose.length < blocks.length };
}

const withoutAddresses = (words: string): string => words.replace(/https?:\/\/\S+/g, ' ');

function clausesOf(words: string): string[] {
  const clauses = words.replace(FRIENDLY_SIGNS, ',thanks,').split(/[.,!;\n–—。，！]| - /);
  return clauses.map((clause) => clause.trim()).filter(Boolean);
}

/**
 * The comment does nothing but ask the reporter for something. Any other sentence may say that the problem is real, and a
 * comment that mentions somebody else may be meant for them.
 */
export function asksReporter(body: Body, reporter: string | undefined): boolean {
  const words = withoutAddresses(spoken(body).words);
  const mentioned = [...words.matchAll(/(?<![\w`])@([\w/-]+)/g)].map(([, login = '']) => login);
  const sentences = words
    .split(/(?<=[.!?])\s|(?<=[。！？])|(?<!:)\n\n/)
    .filter((sentence) => !clausesOf(sentence).every((clause) => COURTESY.test(clause)));
  return (
    mentioned.every((login) => sameName(reporter, login)) &&
    sentences.length > 0 &&
    sentences.every((sentence) => /[?？]/.test(sentence) || REQUEST.test(sentence))
  );
}

/** The writer says that the problem is real, or that they will see to it. */
export function takesOn(body: Body): boolean {
  const clauses = spoken(body).words.split(/[.!,;:\n]|(?<=\?)| but | and | - /);
  return clauses.some((clause) => {
    const found = TAKING_ON.exec(clause);
    if (!found || clause.endsWith('?')) return false;
    const isDenied = UNREAL.test(clause.slice(0, found.index)) || /\b(?:not|nicht)\b/.test(found[0]);
    return !isDenied && !NAMES_AN_EXAMPLE.test(clause.slice(found.index + found[0].length));
  });
}

/** The whole comment is a few set phrases of thanks or agreement. Anything else objects to a duplicate notice. */
export function acceptsNotice(original: number, body: Body): boolean {
  const { words, hasMore } = spoken(body);
  const clauses = clausesOf(words.replace(new RegExp(`#${original}\\b`, 'g'), ORIGINAL));
  const isShort = clauses.length > 0 && clauses.length <= MOST_ACCEPTING_CLAUSES;
  return !hasMore && isShort && clauses.every((clause) => ACCEPTANCE.test(clause));
}
