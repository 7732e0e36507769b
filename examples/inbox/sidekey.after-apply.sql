-- Every user sends 20 messages, which stay on the sender's shard.
SELECT sidekey.append('message', users.id || '-' || n, jsonb_build_object(
           'sender', jsonb_build_object('id', users.id),
           'recipient', jsonb_build_object('id', 'u' || (number + 3 * n) % 50 + 1),
           'sent_at', timestamp '2027-01-01' + n * interval '1 day' + number * interval '17 minutes',
           'subject', ('{Lunch?,Minutes,Draft attached,Train times,Spare key,Thank you,Next steps}'::text[])[n % 7 + 1],
           'read', n <= 16 OR n = 19))
FROM public.users, generate_series(1, 20) AS n;
