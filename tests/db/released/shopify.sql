INSERT INTO accounts ("id","email","linked_by","notes","updates","has_parked") VALUES
('terminal:4010','ann@example.com','profile','{"order":"4010"}',FALSE,FALSE),
('terminal:4011','ann@example.com','profile','{"order":"4011"}',FALSE,FALSE),
('terminal:4012','ann@example.com','profile','{"order":"4012"}',FALSE,FALSE),
('terminal:4013','ann@example.com','profile','{"order":"4013"}',FALSE,FALSE),
('terminal:4014','ann@example.com','profile','{"order":"4014"}',FALSE,FALSE),
('terminal:4015','ann@example.com','profile','{"order":"4015"}',FALSE,FALSE),
('terminal:4020','ann@example.com','profile','{"order":"4020","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"4020","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"},{"label":"Also return Cap","call":{"tool":"return_items","arguments":{"order":"4020","reason":""},"words":"also","answers":{"What would you like to return?":"CAP-R"}},"also":"too as well"}],"id":"6ccaa79c"}],"private":true}',FALSE,FALSE),
('terminal:4021','ann@example.com','profile','{"order":"4021","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"4021","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"},{"label":"Also return Cap","call":{"tool":"return_items","arguments":{"order":"4021","reason":""},"words":"also","answers":{"What would you like to return?":"CAP-R"}},"also":"too as well"}],"id":"51ee0514"}],"private":true}',FALSE,FALSE),
('terminal:4001','ann@example.com','profile','{"order":"4001"}',FALSE,FALSE),
('terminal:4002','ann@example.com','profile','{"order":"4002","questions":[{"typed":{"tool":"change_address","arguments":{"order":"4002"}},"id":"aac014ff"}],"private":true}',FALSE,FALSE),
('terminal:4003','ann@example.com','profile','{"order":"4003"}',FALSE,FALSE),
('terminal:4004','ann@example.com','profile','{"order":"4004","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"4004","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"},{"label":"Also return Cap","call":{"tool":"return_items","arguments":{"order":"4004","reason":""},"words":"also","answers":{"What would you like to return?":"CAP-R"}},"also":"too as well"}],"id":"b4d2e7e1"}],"private":true}',FALSE,FALSE);

INSERT INTO faq ("key","question","answer","url","origin") VALUES
('740062676a3134f36f0f0fc90152e91a','Shipping','We ship within two days.','https://shop.example/pages/shipping','shopify'),
('e8d1609411be5f9ca9e80ce3c2fb3000','Refund policy','Send it back within 30 days.','https://shop.example/policy','shopify');

INSERT INTO marks ("name","value") VALUES
('products','1'),
('sync products http://store.example','{"since":"2027-01-04T16:30:17Z","place":"","began":"2027-01-04T17:30:24.203634Z","newest":"2027-01-04T16:30:16Z","read":2,"thorough":true,"thorough_at":"2027-01-04T17:30:24.203634Z","audited_at":"2027-01-04T17:30:24.203634Z","surplus":0}'),
('faq','1'),
('sync orders http://store.example','{"since":"2027-01-04T16:30:17Z","place":"","began":"2027-01-04T17:30:24.760783Z","newest":"2027-01-04T16:30:16Z","read":12,"thorough":true,"thorough_at":"2027-01-04T17:30:24.760783Z","audited_at":"2027-01-04T17:30:24.760783Z","surplus":0}'),
('cards looked at in terminal:staff','2027-01-04T17:30:40.510483+00:00');

INSERT INTO orders ("key","number","email","status","source","currency","placed_at","delivered_at","expected_ship","reference","reference_key","address","items","shipments","returns","total","discount","refunded","balance","paid","hold","store_id","as_of","changed_from","news") VALUES
('4001','4001','ann@example.com','processing','shopify','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','gid://shopify/Order/109','2027-01-04 17:30:45.816790',NULL,FALSE),
('4002','4002','ann@example.com','processing','shopify','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','gid://shopify/Order/113','2027-01-04 17:30:45.978691',NULL,FALSE),
('4003','4003','ann@example.com','processing','shopify','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','gid://shopify/Order/117','2027-01-04 17:30:46.167714',NULL,FALSE),
('4004','4004','ann@example.com','shipped','shopify','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[{"carrier":"UPS","tracking":"1Z999","url":"https://ups.example/1Z999"}]','[]',4000,0,0,0,4000,'','gid://shopify/Order/121','2027-01-04 17:30:46.390718',NULL,FALSE),
('4010','4010','ann@example.com','cancelled','shopify','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,-4000,4000,'','gid://shopify/Order/125','2027-01-04 17:30:41.966621',NULL,FALSE),
('4011','4011','ann@example.com','processing','shopify','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":1,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',3000,0,0,-1000,4000,'','gid://shopify/Order/129','2027-01-04 17:30:42.348052',NULL,FALSE),
('4012','4012','ann@example.com','processing','shopify','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','gid://shopify/Order/133','2027-01-04 17:30:42.531934',NULL,FALSE),
('4013','4013','ann@example.com','cancelled','shopify','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,-4000,4000,'','gid://shopify/Order/137','2027-01-04 17:30:42.933204',NULL,FALSE),
('4014','4014','ann@example.com','cancelled','shopify','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',3000,0,1000,-3000,4000,'','gid://shopify/Order/141','2027-01-04 17:30:43.911511',NULL,FALSE),
('4015','4015','ann@example.com','processing','shopify','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":1,"price":1000,"name":"Mug"}]','[]','[]',1000,0,1000,-3000,4000,'','gid://shopify/Order/145','2027-01-04 17:30:44.922849',NULL,FALSE),
('4020','4020','ann@example.com','shipped','shopify','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','gid://shopify/Order/149','2027-01-04 17:30:45.166619',NULL,FALSE),
('4021','4021','ann@example.com','shipped','shopify','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[{"carrier":"UPS","tracking":"1Z999","url":"https://ups.example/1Z999"}]','[{"sku":"MUG","quantity":1,"exchange_for":null,"status":"requested"}]',4000,0,0,0,4000,'','gid://shopify/Order/153','2027-01-04 17:30:45.622829',NULL,FALSE);

INSERT INTO products ("handle","name","description","url","tags","published","origin","store_id","revision") VALUES
('mug','Mug','A fine mug & more.','https://shop.example/products/mug','[]',TRUE,'shopify','gid://shopify/Product/101',1),
('cap','Cap','A fine cap & more.','https://shop.example/products/cap','[]',TRUE,'shopify','gid://shopify/Product/103',1);

INSERT INTO proposals ("id","account","email","channel","tool","order_key","arguments","effect","state","details","at","expires_at") VALUES
('262d80694e5e3003','terminal:4010','ann@example.com','','cancel_order','4010','{"reason":""}','cancel order 4010
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:42.014855','2027-01-04 18:00:40.608431'),
('1c6b08b65e294d9d','terminal:4011','ann@example.com','','change_items','4011','{"remove":["MUG"],"add":[]}','change the items of order 4011
Remove: 1 × Mug
New total: $30.00
Refund: $10.00','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:42.372462','2027-01-04 18:00:42.112892'),
('e0743554228f81da','terminal:4012','ann@example.com','','change_items','4012','{"remove":["CAP-R"],"add":["CAP-B"]}','change the items of order 4012
Remove: 1 × Cap (red)
Add: 1 × Cap (blue)
New total: $45.00
To pay: $5.00','with_staff','{"for_staff":"it raises the total","by_hand":false}','2027-01-04 17:30:42.589843','2027-01-04 18:00:42.391551'),
('089ce39b770e34c1','terminal:4013','ann@example.com','','cancel_order','4013','{"reason":""}','cancel order 4013
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"handled":true}','2027-01-04 17:30:43.047461','2027-01-04 18:00:42.650934'),
('04a5e9dd94abd335','terminal:4014','ann@example.com','','change_items','4014','{"remove":["MUG"],"add":[]}','change the items of order 4014
Remove: 1 × Mug
New total: $30.00
Refund: $10.00','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"handled":true}','2027-01-04 17:30:43.485226','2027-01-04 18:00:43.084895'),
('5f008589132ea4a1','terminal:4014','ann@example.com','','cancel_order','4014','{"reason":""}','cancel order 4014
Items: 1 × Mug, 1 × Cap (red)
Refund: $30.00','done','{"for_staff":"","sent":{"total":3000,"paid":4000,"refunded":1000,"units":{"MUG":1,"CAP-R":1},"returnable":{"MUG":1,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:43.950323','2027-01-04 18:00:43.521368'),
('d803e4a8d8790334','terminal:4015','ann@example.com','','change_items','4015','{"remove":["MUG"],"add":[]}','change the items of order 4015
Remove: 1 × Mug
New total: $30.00
Refund: $10.00','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"handled":true}','2027-01-04 17:30:44.482689','2027-01-04 18:00:44.044559'),
('b1875f0c6cb04eb2','terminal:4015','ann@example.com','','change_items','4015','{"remove":["CAP-R"],"add":[]}','change the items of order 4015
Remove: 1 × Cap (red)
New total: $10.00
Refund: $30.00','done','{"for_staff":"","sent":{"total":3000,"paid":4000,"refunded":1000,"units":{"MUG":1,"CAP-R":1},"returnable":{"MUG":1,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:44.971548','2027-01-04 18:00:44.550591'),
('64e20b373dfc50dc','terminal:4020','ann@example.com','','return_items','4020','{"items":["MUG"],"reason":""}','return items from order 4020
Send back: 1 × Mug
Refund: $10.00 (estimate)
The shop still has to approve it.','with_staff','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"by_hand":true}','2027-01-04 17:30:45.288984','2027-01-04 18:00:45.016950'),
('1acef63f0dd1402f','terminal:4021','ann@example.com','','return_items','4021','{"items":["MUG"],"reason":""}','return items from order 4021
Send back: 1 × Mug
Refund: $10.00 (estimate)
The shop still has to approve it.','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:45.690340','2027-01-04 18:00:45.332511'),
('aa8cbbd416746fa0','terminal:4001','ann@example.com','','cancel_order','4001','{"reason":""}','cancel order 4001
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','waiting','{"for_staff":""}','2027-01-04 17:30:45.750742','2027-01-04 18:00:45.750742'),
('a17435d1c9063c2f','terminal:4002','ann@example.com','','change_address','4002','{"address":{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}}','change the address of order 4002
From: 1 Main St, Flat 2, Austin, TX 78701, US
To: 9 Elm Road, Dallas, TX 75201, US','waiting','{"for_staff":""}','2027-01-04 17:30:45.916235','2027-01-04 18:00:45.916235'),
('41ccf65cb7371561','terminal:4003','ann@example.com','','change_items','4003','{"remove":["MUG"],"add":[]}','change the items of order 4003
Remove: 1 × Mug
New total: $30.00
Refund: $10.00','waiting','{"for_staff":""}','2027-01-04 17:30:46.094740','2027-01-04 18:00:46.094740'),
('94f8a131912cdd6b','terminal:4004','ann@example.com','','return_items','4004','{"items":["MUG"],"reason":""}','return items from order 4004
Send back: 1 × Mug
Refund: $10.00 (estimate)
The shop still has to approve it.','waiting','{"for_staff":""}','2027-01-04 17:30:46.306637','2027-01-04 18:00:46.306637');

INSERT INTO variants ("sku","handle","position","price","currency","options","stock","loaded_stock","backorder","store_id") VALUES
('MUG','mug',0,1000,'USD','{}',50,50,FALSE,'gid://shopify/ProductVariant/102'),
('CAP-R','cap',0,2000,'USD','{"Colour":"red"}',50,50,FALSE,'gid://shopify/ProductVariant/104'),
('CAP-B','cap',1,2500,'USD','{"Colour":"blue"}',50,50,FALSE,'gid://shopify/ProductVariant/105');
