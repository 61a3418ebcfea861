# Sales are stamped in UTC, and a day is a day in Berlin.
defaults: {time_zone: Europe/Berlin}
sources:
  shop: {path: ./data}
