-- The table of hiptrace report kernels, in Spark SQL, over a view named trace:
--
--   CREATE TEMPORARY VIEW trace USING parquet OPTIONS (path 'traces/', pathGlobFilter '*.parquet');
--
-- The percentiles are approximate: within 0.01% of their rank.
SELECT name,
       max(short_name) AS short_name,
       count(*) AS calls,
       sum(gpu_duration_ns) AS total_ns,
       100 * try_divide(sum(gpu_duration_ns), sum(sum(gpu_duration_ns)) OVER ()) AS `percent`,
       avg(gpu_duration_ns) AS mean_ns,
       percentile_approx(gpu_duration_ns, 0.5, 10000) AS p50_ns,
       percentile_approx(gpu_duration_ns, 0.99, 10000) AS p99_ns,
       min(gpu_duration_ns) AS min_ns,
       max(gpu_duration_ns) AS max_ns,
       CASE WHEN count(gpu_duration_ns) = 1 THEN 0 ELSE stddev_samp(gpu_duration_ns) END AS stddev_ns,
       count(*) - count(gpu_duration_ns) AS untimed
FROM trace
WHERE kind = 'kernel' AND coalesce(status, 0) = 0
GROUP BY name
ORDER BY total_ns DESC
