import { LABELS_PATH, type Label } from '../../config/labels.ts';
import type { Settings } from '../../config/schema.ts';
import { hasName, sameName } from '../../github/issues.ts';
import { isOptedOut } from '../../issues/form.ts';
import { namesOf } from '../../issues/labels.ts';
import { INSTALL } from '../../scan/installation-rules.ts';
import { listIn } from '../../setup/project/yaml.ts';
import type { Definition } from '../../workflow/model.ts';
import type { Node } from '../../workflow/yaml.ts';
import { advisory, type Problem, problem } from '../problem.ts';

export interface FormContext {
  labels: readonly Label[];
  forms: Settings['forms'];
  hasModel: boolean;
}

export interface Form extends Definition {
  /** The whole text of a Markdown template, whose `root` is its front matter. */
  markdown?: string;
}

function fieldsNamed({ root }: Definition, heading: string): Node[] {
  return root
    .get('body')
    .items.filter((field) => heading && sameName(field.get('attributes', 'label').text.trim(), heading));
}

/** A dropdown's options are texts, and a group of boxes has a label for each. */
function areaOptions(form: Definition, { forms }: FormContext): Node[] {
  return fieldsNamed(form, forms.area_field)
    .flatMap((field) => field.get('attributes', 'options').items)
    .map((option) => (option.text ? option : option.get('label')));
}

function undefinedLabels({ path, root }: Definition, { labels }: FormContext): Problem[] {
  const set = root.get('labels');
  return listIn(set)
    .filter((name) => !hasName(namesOf(labels), name))
    .map((name) => problem(INSTALL.forms, path, `The form sets "${name}", which labels.toml lacks.`, set.line));
}

function unmappedOptions(form: Definition, context: FormContext): Problem[] {
  return areaOptions(form, context).flatMap(({ text, line }) => {
    const { length } = context.labels.filter(({ form_options }) => hasName(form_options, text.trim()));
    if (length === 1 || (length === 0 && hasName(context.forms.unmapped_options, text.trim()))) return [];
    return problem(INSTALL.forms, form.path, `The option "${text}" leads to ${length || 'no'} labels.`, line);
  });
}

function optOut(form: Form, { forms, hasModel }: FormContext): Problem[] {
  const heading = forms.opt_out_field;
  // A Markdown template has the box if ticking all of its boxes would opt out.
  if (isOptedOut(form.markdown?.replaceAll('[ ]', '[x]'), forms)) return [];
  const fields = fieldsNamed(form, heading);
  if (fields.length === 0 && hasModel && heading) {
    return [advisory(problem(INSTALL.forms, form.path, `The form has no "${heading}" box to keep the AI out.`))];
  }
  const isOneOptionalBox = (field: Node): boolean => {
    const [box, ...others] = field.get('attributes', 'options').items;
    const isRequired = [box?.get('required'), field.get('validations', 'required')].some(
      (node) => node?.text === 'true',
    );
    return field.get('type').text === 'checkboxes' && box !== undefined && others.length === 0 && !isRequired;
  };
  return fields
    .filter((field) => !isOneOptionalBox(field))
    .map(({ line }) => problem(INSTALL.forms, form.path, `"${heading}" must be one optional box.`, line));
}

export function formProblems(form: Form, context: FormContext): Problem[] {
  return [undefinedLabels, unmappedOptions, optOut].flatMap((check) => check(form, context));
}

export function unofferedOptions(forms: readonly Definition[], context: FormContext): Problem[] {
  const offered = forms.flatMap((form) => areaOptions(form, context)).map(({ text }) => text.trim());
  return context.labels.flatMap(({ name, form_options }) =>
    form_options
      .filter((option) => !hasName(offered, option))
      .map((option) => problem(INSTALL.forms, LABELS_PATH, `No form offers "${option}", the option of "${name}".`)),
  );
}
