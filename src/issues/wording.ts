import { code, type Phrase } from '../markdown/parts.ts';
import { type Catalogue, inLanguage } from './language.ts';

const en = {
  thanks: 'Thank you for the report. This is a first, automated look at it.',
  secret:
    'A password, token or key seems to have been posted here. Rotate it now: editing the text does not help, since its history stays visible.',
  personal:
    'This seems to hold personal data. Please edit it out, and delete the earlier revision from the edit history.',
  security: (policy: Phrase): Phrase[] => [
    'This may concern security. Please add no details here, and report it in private as the ',
    policy,
    ' describes.',
  ],
  securityPolicy: 'security policy',
  duplicate: (original: Phrase): Phrase[] => ['This seems to be the same as ', original, '.'],
  duplicateCloses: (days: number): string =>
    `It will be closed as a duplicate in ${days === 1 ? 'one day' : `${days} days`}. To keep it open, write a comment or give this one a 👎.`,
  duplicateStays: 'If it is not, please write a comment.',
  belongsIn: (repository: string): Phrase[] => ['This may belong in ', code(repository), '.'],
  nextSteps: 'What you can try',
  questions: 'Please tell us',
  related: 'Related',
  files: 'Files',
  forMaintainers: 'For the maintainers',
  newcomer: 'May suit a first contribution',
  useIssueForm: (form: Phrase): Phrase[] => ['To have this tracked, please ', form, '.'],
  issueForm: 'open an issue',
  queued: 'An automated analysis of this issue has been requested.',
  notAnalysed: 'No automated analysis is available for this issue, so it waits for a maintainer.',
  notAnswered: 'No automated answer is available for this discussion.',
  reopenedByAnswer: 'Thank you for the answer. The issue is open again.',
  reopenedAfterRelease: 'The problem seems to remain after the release, so the issue is open again.',
  writtenBy: (engine: string): string =>
    `Written by an AI, ${engine}. It can be wrong, and the maintainers have the last word.`,
  notice: 'About this assistant',
  credit: 'Posted by Sallyport.',
};

export type Wording = typeof en;

const de: Wording = {
  thanks: 'Danke für die Meldung. Dies ist eine erste, automatische Einschätzung.',
  secret:
    'Hier wurde anscheinend ein Passwort, Token oder Schlüssel veröffentlicht. Bitte tausche die Zugangsdaten sofort aus: Den Text zu bearbeiten genügt nicht, denn sein Verlauf bleibt sichtbar.',
  personal:
    'Hier stehen anscheinend persönliche Daten. Bitte entferne sie und lösche die frühere Fassung aus dem Bearbeitungsverlauf.',
  security: (policy) => [
    'Das könnte die Sicherheit betreffen. Bitte nenne hier keine Einzelheiten, sondern melde es vertraulich, wie es die ',
    policy,
    ' beschreibt.',
  ],
  securityPolicy: 'Sicherheitsrichtlinie',
  duplicate: (original) => ['Das scheint dasselbe zu sein wie ', original, '.'],
  duplicateCloses: (days) =>
    `Das Issue wird in ${days === 1 ? 'einem Tag' : `${days} Tagen`} als Duplikat geschlossen. Mit einem Kommentar oder einem 👎 auf diesen Hinweis bleibt es offen.`,
  duplicateStays: 'Falls nicht, schreib bitte einen Kommentar.',
  belongsIn: (repository) => ['Das gehört vielleicht nach ', code(repository), '.'],
  nextSteps: 'Was du versuchen kannst',
  questions: 'Bitte sag uns noch',
  related: 'Verwandt',
  files: 'Dateien',
  forMaintainers: 'Für die Maintainer',
  newcomer: 'Könnte sich für einen ersten Beitrag eignen',
  useIssueForm: (form) => ['Damit das weiterverfolgt wird, ', form, '.'],
  issueForm: 'eröffne bitte ein Issue',
  queued: 'Für dieses Issue wurde eine automatische Analyse angefordert.',
  notAnalysed: 'Für dieses Issue gibt es keine automatische Analyse, es wartet deshalb auf die Maintainer.',
  notAnswered: 'Für diese Diskussion gibt es keine automatische Antwort.',
  reopenedByAnswer: 'Danke für die Antwort. Das Issue ist wieder offen.',
  reopenedAfterRelease: 'Das Problem besteht anscheinend auch nach dem Release, deshalb ist das Issue wieder offen.',
  writtenBy: (engine) =>
    `Von einer KI geschrieben, ${engine}. Sie kann sich irren, und die Maintainer haben das letzte Wort.`,
  notice: 'Über diesen Assistenten',
  credit: 'Veröffentlicht von Sallyport.',
};

const CATALOGUE: Catalogue<Wording> = { en, de };

export function wordingIn(language: string): Wording {
  return inLanguage(CATALOGUE, language);
}
