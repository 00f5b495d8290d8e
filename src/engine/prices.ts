import type { Provider } from '@pydantic/genai-prices';
import { calcPrice, findProvider } from '@pydantic/genai-prices';
import type { ChosenEngine } from '../config/engine.ts';
import { ENGINES, urlOf } from './catalog.ts';
import type { Variables } from './task.ts';
import type { Tokens } from './tokens.ts';

export interface Cost {
  usd: number;
  /** The model has no listed price, so this is a high guess. */
  isGuess: boolean;
}

/** The cost of a request to the first of these models that has a price. The last is the one that the user chose. */
export type Tariff = (tokens: Tokens, models: readonly (string | undefined)[]) => Cost | undefined;

type Rates = NonNullable<ChosenEngine['usd_per_million_tokens']>;

/** Their models run on no local server, so one of these names behind any address is a gateway to the vendor. */
const CLOSED_MODEL = /^(?:[\w-]+\/)?((?:claude|gemini|gpt(?!-oss)|o\d)\b.*)/;
/**
 * The dearest of the vendors' general models. Their special ones cost up to fifteen times as much, and at that rate the
 * default budget would not pay for one ordinary request.
 */
const FLAGSHIP_RATES: Rates = { input: 10, output: 50 };
const MILLION = 1e6;
const SAMPLE_TOKENS = 1000;

function atRates({ input, output }: Tokens, rates: Rates): number {
  return (input * rates.input + output * rates.output) / MILLION;
}

function listPrice(tokens: Tokens, model: string, provider: Provider | undefined): number | undefined {
  const { cacheRead = 0, cacheWrite = 0 } = tokens;
  const usage = {
    input_tokens: Math.max(tokens.input, cacheRead + cacheWrite),
    cache_read_tokens: cacheRead,
    cache_write_tokens: cacheWrite,
    output_tokens: tokens.output,
  };
  return calcPrice(usage, model, { provider })?.total_price;
}

/** A model's name without its version: "gpt-5-mini" and "gpt-5.4-mini" are one line of models. */
const lineOf = (model: string): string => model.replace(/\[.*|[\d.-]/g, '');

function dearestRates(provider: Provider, models: Provider['models']): Rates {
  const dearest = (tokens: Tokens): number => {
    const prices = models.map((model) =>
      listPrice(tokens, model.id, { ...provider, models: [{ ...model, match: { contains: '' } }] }),
    );
    return (Math.max(0, ...prices.map((price) => price ?? 0)) * MILLION) / SAMPLE_TOKENS;
  };
  return { input: dearest({ input: SAMPLE_TOKENS, output: 0 }), output: dearest({ input: 0, output: SAMPLE_TOKENS }) };
}

/** A high guess for a model that is not listed: a flagship's price, or more if the latest of its own line costs more. */
function guessedRates(provider: Provider, model: string | undefined, isChosenByCli: boolean): Rates {
  const line = provider.models
    .filter(({ id }) => model && lineOf(id) === lineOf(model))
    .sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }));
  // Google's list also holds other vendors' models, which its Gemini API does not serve.
  const all = provider.models.filter(({ id }) => provider.id !== 'google' || id.startsWith('gemini'));
  // A CLI's own default is often newer than the list, and is priced like the models before it.
  const dearest = dearestRates(provider, isChosenByCli && line.length > 0 ? line : all);
  const latest = dearestRates(provider, line.slice(-1));
  const rate = (kind: keyof Rates): number => Math.max(Math.min(dearest[kind], FLAGSHIP_RATES[kind]), latest[kind]);
  return { input: rate('input'), output: rate('output') };
}

/** The user's own prices, or else the vendor's list. Nothing is fetched: the list is that of the bundled package. */
export function tariffFor(settings: ChosenEngine, env: Variables): Tariff {
  const own = settings.usd_per_million_tokens;
  if (own) return (tokens) => ({ usd: atRates(tokens, own), isGuess: false });
  const [providerApiUrl, providerId] = [urlOf(settings, env), ENGINES[settings.name].priceList];
  const provider = (providerApiUrl && findProvider({ providerApiUrl })) || findProvider({ providerId });
  const guesses = new Map<string | undefined, Rates>();
  return (tokens, models) => {
    for (const model of models) {
      const closed = model && CLOSED_MODEL.exec(model)?.[1];
      const listed = model && provider ? listPrice(tokens, model, provider) : undefined;
      // Copilot lists a model that its plans include as free, but it can also be run with a key of one's own.
      const usd = listed || (closed ? listPrice(tokens, closed, undefined) : listed);
      if (usd !== undefined) return { usd, isGuess: false };
    }
    if (!provider) return undefined;
    const isChosenByCli = models.at(-1) === undefined;
    const model = models.at(isChosenByCli ? -2 : -1);
    const rates = guesses.get(model) ?? guessedRates(provider, model, isChosenByCli);
    guesses.set(model, rates);
    return { usd: atRates(tokens, rates), isGuess: true };
  };
}
