/** Where gh-aw's jobs keep their files. */
export const GH_AW_FOLDER = '/tmp/gh-aw';

/** The folder below `RUNNER_TEMP` into which the printed front matter copies the detection job's inputs. */
export const INPUTS_COPY = 'sallyport-inputs';
