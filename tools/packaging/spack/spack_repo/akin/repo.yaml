repo:
  namespace: akin
  api: v2.0
