id: black-e744e77f
summary: 'The change makes no doc false.'
fixture:
  git: https://github.com/psf/black
  commit: 006b2a74d4deac01fa16e85ccc9f5810b53a7391
setup:
  commit: e744e77f4983c65101937931947862403ed75718
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  must_not_change: ['**/*.{md,mdx,rst}', '!**/CHANGE*.md']
