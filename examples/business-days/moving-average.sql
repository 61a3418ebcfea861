-- The average sales of the last five business days in Berlin. Run it with:
--   bin/mullion run --config examples/business-days/mullion.yaml examples/business-days/moving-average.sql

-- A row for every local day, 0 where nothing was sold. The clocks change on 29 March, so that day has 23 hours.
Daily := {
  π CAST(bucket AS DATE) -> day, sum_amount -> sales (
    DOWNSAMPLE sold_at BY '1 day' USING SUM FILL 0 (shop.sales))
};

-- Weekends and holidays leave before the window, so that a frame of five rows is five business days.
BusinessDays := {
  σ EXTRACT(ISODOW FROM day) <= 5 (Daily) ANTI JOIN shop.holidays ON day = holiday
};

query { τ day (ROLLING AVG(sales) OVER 5 ROWS SORT day AS average (BusinessDays)) };
