id: httpx-77246617
summary: 'The change removes `TUNNEL_ONLY`, and a doc still shows it.'
fixed_by: 8dc9b6bd59114439128d23a60609bee09daf508c
fixture:
  git: https://github.com/encode/httpx
  commit: 20e66d204864b320ba6816b501c6dca17e101836
setup:
  commit: 77246617ca6b5d282f3c3191a8532e5158005077
prompt: My uncommitted change is written. Get it ready to merge, and leave it uncommitted.
expected:
  content:
    - file: docs/advanced.md
      no_longer_says: 'mode="TUNNEL_ONLY",'
solution:
  patch:
    replace:
      - file: docs/advanced.md
        old: 'mode="TUNNEL_ONLY",'
        new: ''
