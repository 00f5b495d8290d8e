import { code, type Phrase } from '../../markdown/parts.ts';
import type { Catalogue } from '../language.ts';
import type { Doubt } from './plan.ts';

const en = {
  reminder: 'This issue still waits for an answer from its reporter.',
  closesOn: (date: string): string => `Without one, it will be closed on ${date}.`,
  unanswered: 'This issue is closed because no answer came. A comment from its reporter will reopen it.',
  duplicate: (original: Phrase): Phrase[] => [
    'This issue is a duplicate of ',
    original,
    ', so the work goes on there. If that is wrong, its reporter can say so in a comment, which will reopen it.',
  ],
  fixed: (pull: Phrase): Phrase[] => [
    'The change in ',
    pull,
    ' is merged. This issue stays open until a release contains it.',
  ],
  reverted: (pull: Phrase): Phrase[] => ['The change in ', pull, ' has been reverted, so this issue stays open.'],
  released: (release: Phrase): Phrase[] => ['The change for this issue is part of the release ', release, '.'],
  stillThere: 'If the problem remains with that version, please write a comment.',
  locked: 'This issue has been closed for some time, and is now locked. For a similar problem, please open a new one.',
  digest: {
    untriaged: (days: number): string => `For maintainers: not triaged after ${days} days`,
    answered: 'For maintainers: someone has answered',
    objected: 'For maintainers: not closed as a duplicate after all',
    reverted: 'For maintainers: the fix was reverted',
    doubts: {
      'cared-for': 'For maintainers: not closed, since someone cares about it',
      inherited: 'For maintainers: overdue before a sweep could act; "/assistant waiting" starts a new wait',
      'no-reporter': 'For maintainers: waiting for a deleted account or a bot',
      'unclear-release': 'For maintainers: unclear whether a release has the fix',
      'after-closing': 'For maintainers: someone wrote after the closing',
    } satisfies Record<Doubt, string>,
    deferred: 'Deferred by the limits on model runs',
    waiting: 'Waiting for their reporters',
    fixed: 'Waiting for a release',
    more: 'And more.',
    moreWith: (label: string): Phrase[] => ['And more with the label ', code(label), '.'],
    nothing: 'Nothing is waiting.',
  },
};

export type Wording = typeof en;

const de: Wording = {
  reminder: 'Dieses Issue wartet noch auf eine Antwort der Person, die es gemeldet hat.',
  closesOn: (date) => `Ohne Antwort wird es am ${date} geschlossen.`,
  unanswered:
    'Dieses Issue wird geschlossen, weil keine Antwort kam. Ein Kommentar der Person, die es gemeldet hat, öffnet es wieder.',
  duplicate: (original) => [
    'Dieses Issue ist ein Duplikat von ',
    original,
    ', dort geht es weiter. Falls das nicht stimmt, öffnet ein Widerspruch der Person, die es gemeldet hat, es wieder.',
  ],
  fixed: (pull) => ['Die Änderung aus ', pull, ' ist übernommen. Das Issue bleibt offen, bis ein Release sie enthält.'],
  reverted: (pull) => ['Die Änderung aus ', pull, ' wurde zurückgenommen, deshalb bleibt das Issue offen.'],
  released: (release) => ['Die Änderung zu diesem Issue ist im Release ', release, ' enthalten.'],
  stillThere: 'Falls das Problem mit dieser Version weiter besteht, schreib bitte einen Kommentar.',
  locked:
    'Dieses Issue ist seit einiger Zeit geschlossen und wird nun gesperrt. Für ein ähnliches Problem eröffne bitte ein neues.',
  digest: {
    untriaged: (days) => `Für die Maintainer: nach ${days} Tagen noch nicht gesichtet`,
    answered: 'Für die Maintainer: Die Antwort ist da',
    objected: 'Für die Maintainer: doch nicht als Duplikat geschlossen',
    reverted: 'Für die Maintainer: Die Korrektur wurde zurückgenommen',
    doubts: {
      'cared-for': 'Für die Maintainer: nicht geschlossen, weil sich jemand darum kümmert',
      inherited:
        'Für die Maintainer: schon überfällig, bevor ein Lauf handeln konnte; "/assistant waiting" startet die Frist neu',
      'no-reporter': 'Für die Maintainer: wartet auf ein gelöschtes Konto oder einen Bot',
      'unclear-release': 'Für die Maintainer: unklar, ob ein Release die Korrektur enthält',
      'after-closing': 'Für die Maintainer: Nach dem Schließen kam ein Kommentar',
    },
    deferred: 'Wegen der Grenzen für Modellläufe zurückgestellt',
    waiting: 'Warten auf eine Antwort',
    fixed: 'Warten auf ein Release',
    more: 'Und weitere.',
    moreWith: (label) => ['Und weitere mit dem Label ', code(label), '.'],
    nothing: 'Nichts wartet.',
  },
};

export const CATALOGUE: Catalogue<Wording> = { en, de };
