INSERT INTO accounts ("id","email","linked_by","notes","updates","has_parked") VALUES
('terminal:3010','ann@example.com','profile','{"order":"3010","questions":[{"typed":{"tool":"change_address","arguments":{"order":"3010"}},"id":"fd82e5e5"}],"private":true}',FALSE,FALSE),
('terminal:3011','ann@example.com','profile','{"order":"3011","questions":[{"typed":{"tool":"change_address","arguments":{"order":"3011"}},"id":"f0e4c788"}],"private":true}',FALSE,FALSE),
('terminal:3012','ann@example.com','profile','{"order":"3012","private":true}',FALSE,FALSE),
('terminal:3013','ann@example.com','profile','{"order":"3013","private":true}',FALSE,FALSE),
('terminal:3014','ann@example.com','profile','{"order":"3014","private":true}',FALSE,FALSE),
('terminal:3015','ann@example.com','profile','{"order":"3015","questions":[{"typed":{"tool":"change_address","arguments":{"order":"3015"}},"id":"8429f327"}],"private":true}',FALSE,FALSE),
('terminal:3016','ann@example.com','profile','{"order":"3016","questions":[{"typed":{"tool":"change_address","arguments":{"order":"3016"}},"id":"282dd3df"}],"private":true}',FALSE,FALSE),
('terminal:3017','ann@example.com','profile','{"order":"3017"}',FALSE,FALSE),
('terminal:3018','ann@example.com','profile','{"order":"3018"}',FALSE,FALSE),
('terminal:3019','ann@example.com','profile','{"order":"3019"}',FALSE,FALSE),
('terminal:3020','ann@example.com','profile','{"order":"3020","questions":[{"typed":{"tool":"change_address","arguments":{"order":"3020"}},"id":"45b84476"}],"private":true}',FALSE,FALSE),
('terminal:3021','ann@example.com','profile','{"order":"3021"}',FALSE,FALSE),
('terminal:3030','ann@example.com','profile','{"order":"3030","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"3030","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"},{"label":"Also return Cap","call":{"tool":"return_items","arguments":{"order":"3030","reason":""},"words":"also","answers":{"What would you like to return?":"CAP-R"}},"also":"too as well"}],"id":"118396e9"}],"private":true}',FALSE,FALSE),
('terminal:3031','ann@example.com','profile','{"order":"3031","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"3031","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"},{"label":"Also return Cap","call":{"tool":"return_items","arguments":{"order":"3031","reason":""},"words":"also","answers":{"What would you like to return?":"CAP-R"}},"also":"too as well"}],"id":"67cd0dbc"}],"private":true}',FALSE,FALSE),
('terminal:3032','ann@example.com','profile','{"order":"3032","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"3032","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"},{"label":"Also return Cap","call":{"tool":"return_items","arguments":{"order":"3032","reason":""},"words":"also","answers":{"What would you like to return?":"CAP-R"}},"also":"too as well"}],"id":"1ae5d005"}],"private":true}',FALSE,FALSE),
('terminal:3003','ann@example.com','profile','{"order":"3003","questions":[{"typed":{"tool":"change_address","arguments":{"order":"3003"}},"id":"cd102f34"}],"private":true}',FALSE,FALSE),
('terminal:3001','ann@example.com','profile','{"order":"3001"}',FALSE,FALSE),
('terminal:3002','ann@example.com','profile','{"order":"3002","questions":[{"typed":{"tool":"change_address","arguments":{"order":"3002"}},"id":"d162766a"}],"private":true}',FALSE,FALSE);

INSERT INTO marks ("name","value") VALUES
('products','1'),
('sync products http://store.example','{"since":"2027-01-04T16:30:17Z","place":"","began":"2027-01-04T17:30:23.904228Z","newest":"2027-01-04T16:30:16Z","read":2,"thorough":true,"thorough_at":"2027-01-04T17:30:23.904228Z","audited_at":"2027-01-04T17:30:23.904228Z","surplus":0}'),
('sync orders http://store.example','{"since":"2027-01-04T16:30:17Z","place":"","began":"2027-01-04T17:30:24.256058Z","newest":"2027-01-04T16:30:16Z","read":18,"thorough":true,"thorough_at":"2027-01-04T17:30:24.256058Z","audited_at":"2027-01-04T17:30:24.256058Z","surplus":0}'),
('cards looked at in terminal:staff','2027-01-04T17:30:40.647101+00:00');

INSERT INTO orders ("key","number","email","status","source","currency","placed_at","delivered_at","expected_ship","reference","reference_key","address","items","shipments","returns","total","discount","refunded","balance","paid","hold","store_id","as_of","changed_from","news") VALUES
('3001','3001','ann@example.com','processing','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','108','2027-01-04 17:30:46.403788',NULL,FALSE),
('3002','3002','ann@example.com','processing','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','112','2027-01-04 17:30:46.463007',NULL,FALSE),
('3003','3003','ann@example.com','processing','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','116','2027-01-04 17:30:46.321693',NULL,FALSE),
('3010','3010','ann@example.com','processing','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"5 Oak Ave","line2":"","city":"Fresno","region":"CA","postcode":"93650","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4290,0,0,0,4290,'','120','2027-01-04 17:30:41.928175',NULL,FALSE),
('3011','3011','ann@example.com','processing','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"5 Oak Ave","line2":"","city":"Fresno","region":"CA","postcode":"93650","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4290,0,0,0,4290,'','124','2027-01-04 17:30:42.272748',NULL,FALSE),
('3012','3012','ann@example.com','cancelled','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"5 Oak Ave","line2":"","city":"Fresno","region":"CA","postcode":"93650","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4290,0,0,-4290,4290,'','128','2027-01-04 17:30:42.986910',NULL,FALSE),
('3013','3013','ann@example.com','cancelled','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"5 Oak Ave","line2":"","city":"Fresno","region":"CA","postcode":"93650","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4290,0,0,-4290,4290,'','132','2027-01-04 17:30:43.626711',NULL,FALSE),
('3014','3014','ann@example.com','cancelled','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"5 Oak Ave","line2":"","city":"Fresno","region":"CA","postcode":"93650","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4290,0,0,-4290,4290,'','136','2027-01-04 17:30:43.996270',NULL,FALSE),
('3015','3015','ann@example.com','processing','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','140','2027-01-04 17:30:44.344933',NULL,FALSE),
('3016','3016','ann@example.com','processing','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','144','2027-01-04 17:30:44.634916',NULL,FALSE),
('3017','3017','ann@example.com','cancelled','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,-4000,4000,'','148','2027-01-04 17:30:44.839391',NULL,FALSE),
('3018','3018','ann@example.com','cancelled','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,-4000,4000,'','152','2027-01-04 17:30:45.010582',NULL,FALSE),
('3019','3019','ann@example.com','cancelled','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,-4000,4000,'','156','2027-01-04 17:30:45.202429',NULL,FALSE),
('3020','3020','ann@example.com','processing','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','160','2027-01-04 17:30:45.526632',NULL,FALSE),
('3021','3021','ann@example.com','processing','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','164','2027-01-04 17:30:45.698493',NULL,FALSE),
('3030','3030','ann@example.com','shipped','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','168','2027-01-04 17:30:45.876126',NULL,FALSE),
('3031','3031','ann@example.com','shipped','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','172','2027-01-04 17:30:46.001625',NULL,FALSE),
('3032','3032','ann@example.com','shipped','woocommerce','USD','2027-01-04 16:30:16.000000',NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"Flat 2","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap"}]','[]','[]',4000,0,0,0,4000,'','176','2027-01-04 17:30:46.150719',NULL,FALSE);

INSERT INTO products ("handle","name","description","url","tags","published","origin","store_id","revision") VALUES
('mug','Mug','A fine mug & more.','https://shop.example/products/mug','[]',TRUE,'woocommerce','101',1),
('cap','Cap','A fine cap & more.','https://shop.example/products/cap','[]',TRUE,'woocommerce','102',1);

INSERT INTO proposals ("id","account","email","channel","tool","order_key","arguments","effect","state","details","at","expires_at") VALUES
('da757ac9cf91179e','terminal:3010','ann@example.com','','change_address','3010','{"address":{"line1":"5 Oak Ave","line2":"","city":"Fresno","region":"CA","postcode":"93650","country":"US"}}','change the address of order 3010
From: 1 Main St, Flat 2, Austin, TX 78701, US
To: 5 Oak Ave, Fresno, CA 93650, US','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:41.975842','2027-01-04 18:00:40.733099'),
('27bd0752f1bafcfa','terminal:3011','ann@example.com','','change_address','3011','{"address":{"line1":"5 Oak Ave","line2":"","city":"Fresno","region":"CA","postcode":"93650","country":"US"}}','change the address of order 3011
From: 1 Main St, Flat 2, Austin, TX 78701, US
To: 5 Oak Ave, Fresno, CA 93650, US','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"handled":true}','2027-01-04 17:30:42.347552','2027-01-04 18:00:42.026746'),
('a5773baae9c4f772','terminal:3012','ann@example.com','','change_address','3012','{"address":{"line1":"5 Oak Ave","line2":"","city":"Fresno","region":"CA","postcode":"93650","country":"US"}}','change the address of order 3012
From: 1 Main St, Flat 2, Austin, TX 78701, US
To: 5 Oak Ave, Fresno, CA 93650, US','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:42.658150','2027-01-04 18:00:42.387487'),
('a92e9d911d5297e9','terminal:3012','ann@example.com','','cancel_order','3012','{"reason":""}','cancel order 3012
Items: 2 × Mug, 1 × Cap (red)
Refund: $42.90','done','{"for_staff":"","sent":{"total":4290,"paid":4290,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:43.021478','2027-01-04 18:00:42.711052'),
('943f95c6de64c17d','terminal:3013','ann@example.com','','change_address','3013','{"address":{"line1":"5 Oak Ave","line2":"","city":"Fresno","region":"CA","postcode":"93650","country":"US"}}','change the address of order 3013
From: 1 Main St, Flat 2, Austin, TX 78701, US
To: 5 Oak Ave, Fresno, CA 93650, US','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"handled":true}','2027-01-04 17:30:43.390980','2027-01-04 18:00:43.092361'),
('a56401e56d9be0b1','terminal:3013','ann@example.com','','cancel_order','3013','{"reason":""}','cancel order 3013
Items: 2 × Mug, 1 × Cap (red)
Refund: $42.90','done','{"for_staff":"","sent":{"total":4290,"paid":4290,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:43.641068','2027-01-04 18:00:43.454984'),
('29bf6020388fb901','terminal:3014','ann@example.com','','change_address','3014','{"address":{"line1":"5 Oak Ave","line2":"","city":"Fresno","region":"CA","postcode":"93650","country":"US"}}','change the address of order 3014
From: 1 Main St, Flat 2, Austin, TX 78701, US
To: 5 Oak Ave, Fresno, CA 93650, US','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:43.790876','2027-01-04 18:00:43.676873'),
('39fad639d35956df','terminal:3014','ann@example.com','','cancel_order','3014','{"reason":""}','cancel order 3014
Items: 2 × Mug, 1 × Cap (red)
Refund: $42.90','done','{"for_staff":"","sent":{"total":4290,"paid":4290,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"handled":true}','2027-01-04 17:30:44.064217','2027-01-04 18:00:43.805342'),
('22fb03e3b015228b','terminal:3015','ann@example.com','','change_address','3015','{"address":{"line1":"5 Oak Ave","line2":"","city":"Fresno","region":"CA","postcode":"93650","country":"US"}}','change the address of order 3015
From: 1 Main St, Flat 2, Austin, TX 78701, US
To: 5 Oak Ave, Fresno, CA 93650, US','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"handled":true}','2027-01-04 17:30:44.226618','2027-01-04 18:00:44.082352'),
('f220869d5fb8febc','terminal:3015','ann@example.com','','change_address','3015','{"address":{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}}','change the address of order 3015
From: 5 Oak Ave, Fresno, CA 93650, US
To: 9 Elm Road, Dallas, TX 75201, US','done','{"for_staff":"","sent":{"total":4290,"paid":4290,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:44.362984','2027-01-04 18:00:44.244819'),
('c1d4d437551bae46','terminal:3016','ann@example.com','','change_address','3016','{"address":{"line1":"5 Oak Ave","line2":"","city":"Fresno","region":"CA","postcode":"93650","country":"US"}}','change the address of order 3016
From: 1 Main St, Flat 2, Austin, TX 78701, US
To: 5 Oak Ave, Fresno, CA 93650, US','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:44.506938','2027-01-04 18:00:44.377398'),
('8e5fd59499f17027','terminal:3016','ann@example.com','','change_address','3016','{"address":{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}}','change the address of order 3016
From: 5 Oak Ave, Fresno, CA 93650, US
To: 9 Elm Road, Dallas, TX 75201, US','done','{"for_staff":"","sent":{"total":4290,"paid":4290,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:44.655480','2027-01-04 18:00:44.530133'),
('bdaeca15342432e7','terminal:3017','ann@example.com','','cancel_order','3017','{"reason":""}','cancel order 3017
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false}}','2027-01-04 17:30:44.857558','2027-01-04 18:00:44.668433'),
('4760014c40be26a2','terminal:3018','ann@example.com','','cancel_order','3018','{"reason":""}','cancel order 3018
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"handled":true}','2027-01-04 17:30:45.091213','2027-01-04 18:00:44.886802'),
('944ae996270955cb','terminal:3019','ann@example.com','','cancel_order','3019','{"reason":""}','cancel order 3019
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"handled":true}','2027-01-04 17:30:45.243900','2027-01-04 18:00:45.105630'),
('71331b92d793e528','terminal:3020','ann@example.com','','change_address','3020','{"address":{"line1":"5 Oak Ave","line2":"","city":"Fresno","region":"CA","postcode":"93650","country":"US"}}','change the address of order 3020
From: 1 Main St, Flat 2, Austin, TX 78701, US
To: 5 Oak Ave, Fresno, CA 93650, US','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"handled":true}','2027-01-04 17:30:45.378713','2027-01-04 18:00:45.258362'),
('88e2d878bcf1dbe8','terminal:3020','ann@example.com','','change_address','3020','{"address":{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}}','change the address of order 3020
From: 5 Oak Ave, Fresno, CA 93650, US
To: 9 Elm Road, Dallas, TX 75201, US','done','{"for_staff":"","sent":{"total":4290,"paid":4290,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"handled":true}','2027-01-04 17:30:45.567139','2027-01-04 18:00:45.394398'),
('518b73462aca8312','terminal:3021','ann@example.com','','change_items','3021','{"remove":["MUG"],"add":[]}','change the items of order 3021
Remove: 1 × Mug
New total: $30.00 (estimate)
Refund: $10.00 (estimate)','done','{"for_staff":"I can''t make this change in the store myself","by_hand":true}','2027-01-04 17:30:45.777200','2027-01-04 18:00:45.592014'),
('20e6f3fa246c53cb','terminal:3030','ann@example.com','','return_items','3030','{"items":["MUG"],"reason":""}','return items from order 3030
Send back: 1 × Mug
Refund: $10.00 (estimate)
The shop still has to approve it.','with_staff','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"by_hand":true}','2027-01-04 17:30:45.922354','2027-01-04 18:00:45.807652'),
('29109c00d825ced9','terminal:3031','ann@example.com','','return_items','3031','{"items":["MUG"],"reason":""}','return items from order 3031
Send back: 1 × Mug
Refund: $10.00 (estimate)
The shop still has to approve it.','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"by_hand":true}','2027-01-04 17:30:46.066348','2027-01-04 18:00:45.930526'),
('b8ff8ba0fba16065','terminal:3032','ann@example.com','','return_items','3032','{"items":["MUG"],"reason":""}','return items from order 3032
Send back: 1 × Mug
Refund: $10.00 (estimate)
The shop still has to approve it.','done','{"for_staff":"","sent":{"total":4000,"paid":4000,"refunded":0,"units":{"MUG":2,"CAP-R":1},"returnable":{"MUG":2,"CAP-R":1},"refunding":false},"by_hand":true}','2027-01-04 17:30:46.215374','2027-01-04 18:00:46.078765'),
('dd1e99504aa2c3d5','terminal:3003','ann@example.com','','change_address','3003','{"address":{"line1":"7 King St","line2":"","city":"Toronto","region":"ON","postcode":"M5H 1A1","country":"CA"}}','change the address of order 3003
From: 1 Main St, Flat 2, Austin, TX 78701, US
To: 7 King St, Toronto, ON M5H 1A1, CA','with_staff','{"for_staff":"it would go to another country","by_hand":false}','2027-01-04 17:30:46.349692','2027-01-04 18:00:46.230701'),
('8efa537d1703fbf6','terminal:3001','ann@example.com','','cancel_order','3001','{"reason":""}','cancel order 3001
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','waiting','{"for_staff":""}','2027-01-04 17:30:46.366723','2027-01-04 18:00:46.366723'),
('844efe9d8451be21','terminal:3002','ann@example.com','','change_address','3002','{"address":{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}}','change the address of order 3002
From: 1 Main St, Flat 2, Austin, TX 78701, US
To: 9 Elm Road, Dallas, TX 75201, US','waiting','{"for_staff":""}','2027-01-04 17:30:46.430441','2027-01-04 18:00:46.430441');

INSERT INTO variants ("sku","handle","position","price","currency","options","stock","loaded_stock","backorder","store_id") VALUES
('MUG','mug',0,1000,'USD','{}',50,50,FALSE,'101'),
('CAP-R','cap',0,2000,'USD','{"Colour":"red"}',50,50,FALSE,'103'),
('CAP-B','cap',1,2500,'USD','{"Colour":"blue"}',50,50,FALSE,'104');
