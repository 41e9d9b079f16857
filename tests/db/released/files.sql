INSERT INTO accounts ("id","email","linked_by","notes","updates","has_parked") VALUES
('terminal:1010','ann@example.com','profile','{"order":"1010","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"1010","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"},{"label":"Also return Cap (red)","call":{"tool":"return_items","arguments":{"order":"1010","reason":""},"words":"also","answers":{"What would you like to return?":"CAP-R"}},"also":"too as well"}],"id":"1c42f485"}],"private":true}',FALSE,FALSE),
('terminal:1011','ann@example.com','profile','{"order":"1011","private":true}',FALSE,FALSE),
('terminal:1012','ann@example.com','profile','{"order":"1012","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"1012","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"}],"id":"073c7fd2"}],"private":true}',FALSE,FALSE),
('terminal:1013','ann@example.com','profile','{"order":"1013","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"1013","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"}],"id":"d8f3438a"}],"private":true}',FALSE,FALSE),
('terminal:1014','ann@example.com','profile','{"order":"1014","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"1014","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"}],"id":"a707c6a9"}],"private":true}',FALSE,FALSE),
('terminal:1020','ann@example.com','profile','{"order":"1020"}',FALSE,FALSE),
('terminal:1021','ann@example.com','profile','{"order":"1021"}',FALSE,FALSE),
('terminal:1022','ann@example.com','profile','{"order":"1022"}',FALSE,FALSE),
('terminal:1023','ann@example.com','profile','{"order":"1023"}',FALSE,FALSE),
('terminal:1024','ann@example.com','profile','{"order":"1024"}',FALSE,FALSE),
('terminal:1030','ann@example.com','profile','{"order":"1030"}',FALSE,FALSE),
('terminal:1031','ann@example.com','profile','{"order":"1031","questions":[{"typed":{"tool":"change_address","arguments":{"order":"1031"}},"id":"2920eb78"}],"private":true}',FALSE,FALSE),
('terminal:2010','ann@example.com','profile','{"order":"2010"}',FALSE,FALSE),
('terminal:2011','ann@example.com','profile','{"order":"2011"}',FALSE,FALSE),
('terminal:2012','ann@example.com','profile','{"order":"2012"}',FALSE,FALSE),
('terminal:2013','ann@example.com','profile','{"order":"2013","questions":[{"typed":{"tool":"change_address","arguments":{"order":"2013"}},"id":"cc95758e"}],"private":true}',FALSE,FALSE),
('terminal:2014','ann@example.com','profile','{"order":"2014","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"2014","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"},{"label":"Also return Cap (red)","call":{"tool":"return_items","arguments":{"order":"2014","reason":""},"words":"also","answers":{"What would you like to return?":"CAP-R"}},"also":"too as well"}],"id":"2287fac4"}],"private":true}',FALSE,FALSE),
('terminal:2015','ann@example.com','profile','{"order":"2015"}',FALSE,FALSE),
('terminal:2016','ann@example.com','profile','{"order":"2016"}',FALSE,FALSE),
('terminal:2017','ann@example.com','profile','{"order":"2017","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"2017","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"},{"label":"Also return Cap (red)","call":{"tool":"return_items","arguments":{"order":"2017","reason":""},"words":"also","answers":{"What would you like to return?":"CAP-R"}},"also":"too as well"}],"id":"09c21b64"}],"private":true}',FALSE,FALSE),
('terminal:2018','ann@example.com','profile','{"order":"2018"}',FALSE,FALSE),
('terminal:2020','ann@example.com','profile','{"order":"2020"}',FALSE,FALSE),
('terminal:2021','ann@example.com','profile','{"order":"2021"}',FALSE,FALSE),
('terminal:2022','ann@example.com','profile','{"order":"2022"}',FALSE,FALSE),
('terminal:2023','ann@example.com','profile','{"order":"2023","questions":[{"typed":{"tool":"change_address","arguments":{"order":"2023"}},"id":"7f75b7e9"}],"private":true}',FALSE,FALSE),
('terminal:2024','ann@example.com','profile','{"order":"2024","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"2024","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"},{"label":"Also return Cap (red)","call":{"tool":"return_items","arguments":{"order":"2024","reason":""},"words":"also","answers":{"What would you like to return?":"CAP-R"}},"also":"too as well"}],"id":"8c42a1e0"}],"private":true}',FALSE,FALSE),
('terminal:2025','ann@example.com','profile','{"order":"2025"}',FALSE,FALSE),
('terminal:2028','ann@example.com','profile','{"order":"2028"}',FALSE,FALSE),
('terminal:2029','ann@example.com','profile','{"order":"2029","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"2029","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"},{"label":"Also return Cap (red)","call":{"tool":"return_items","arguments":{"order":"2029","reason":""},"words":"also","answers":{"What would you like to return?":"CAP-R"}},"also":"too as well"}],"id":"4735d260"}],"private":true}',FALSE,FALSE),
('terminal:2026','ann@example.com','profile','{"order":"2026"}',FALSE,FALSE),
('terminal:2027','ann@example.com','profile','{"order":"2027"}',FALSE,FALSE),
('terminal:bob','bob@example.com','profile','{"questions":[{"typed":{"tool":"change_default_address"},"id":"0130f204"}],"private":true}',FALSE,FALSE),
('terminal:cy','cy@example.com','profile','{"questions":[{"typed":{"tool":"change_default_address"},"id":"1dd52bef"}],"private":true}',FALSE,FALSE),
('terminal:dee','dee@example.com','profile','',FALSE,FALSE),
('terminal:fay','fay@example.com','profile','',FALSE,FALSE),
('terminal:1001','ann@example.com','profile','{"order":"1001"}',FALSE,FALSE),
('terminal:1002','ann@example.com','profile','{"order":"1002","questions":[{"typed":{"tool":"change_address","arguments":{"order":"1002"}},"id":"d97fd182"}],"private":true}',FALSE,FALSE),
('terminal:1003','ann@example.com','profile','{"order":"1003"}',FALSE,FALSE),
('terminal:1004','ann@example.com','profile','{"order":"1004","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"1004","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"},{"label":"Also return Cap (red)","call":{"tool":"return_items","arguments":{"order":"1004","reason":""},"words":"also","answers":{"What would you like to return?":"CAP-R"}},"also":"too as well"}],"id":"ead04839"}],"private":true}',FALSE,FALSE),
('terminal:1005','ann@example.com','profile','{"order":"1005"}',FALSE,FALSE),
('terminal:2001','ann@example.com','profile','{"order":"2001"}',FALSE,FALSE),
('terminal:2002','ann@example.com','profile','{"order":"2002","questions":[{"choices":[{"label":"Also return Mug","call":{"tool":"return_items","arguments":{"order":"2002","reason":""},"words":"also","answers":{"What would you like to return?":"MUG"}},"also":"too as well"},{"label":"Also return Cap (red)","call":{"tool":"return_items","arguments":{"order":"2002","reason":""},"words":"also","answers":{"What would you like to return?":"CAP-R"}},"also":"too as well"}],"id":"c7a422ec"}],"private":true}',FALSE,FALSE),
('terminal:lee','lee@example.com','profile','{"questions":[{"typed":{"tool":"change_default_address"},"id":"01bb2d86"}],"private":true}',FALSE,FALSE),
('terminal:watch','ann@example.com','profile','',FALSE,FALSE),
('terminal:1006','ann@example.com','profile','{"order":"1006","questions":[{"typed":{"tool":"change_address","arguments":{"order":"1006"},"answers":{"Where should order 1006 go?":""}},"id":"4fbf1731"}],"private":true,"asked":true}',FALSE,FALSE),
('terminal:1007','ann@example.com','profile','{"questions":[{"choices":[{"label":"Mug","call":{"tool":"change_items","arguments":{"order":"1007"},"words":"remove something from order 1007","answers":{"remove something Which item shall I remove?":"MUG"}}},{"label":"Cap (red)","call":{"tool":"change_items","arguments":{"order":"1007"},"words":"remove something from order 1007","answers":{"remove something Which item shall I remove?":"CAP-R"}}},{"label":"Everything","call":{"tool":"change_items","arguments":{"order":"1007"},"words":"remove something from order 1007","answers":{"remove something Which item shall I remove?":"everything"}}}],"typed":{"tool":"change_items","arguments":{"order":"1007"},"words":"remove something from order 1007","answers":{"remove something Which item shall I remove?":""}},"id":"60a1ec79"}],"private":true,"asked":true}',FALSE,FALSE),
('terminal:late','lee@example.com','profile','{"order":"1050"}',FALSE,FALSE);

INSERT INTO forgotten ("digest") VALUES
('c1ab2e558c55746cd739524ff4165e70'),
('be2693996263e730b3817e51e7eaf212'),
('552738db7dce33e05496a867324a374a'),
('9a45808a1f42c3ac59b3736cf846b12c');

INSERT INTO marks ("name","value") VALUES
('products','10'),
('cards looked at in terminal:staff','2027-01-04T17:30:41.198757+00:00');

INSERT INTO orders ("key","number","email","status","source","currency","placed_at","delivered_at","expected_ship","reference","reference_key","address","items","shipments","returns","total","discount","refunded","balance","paid","hold","store_id","as_of","changed_from","news") VALUES
('1001','1001','ann@example.com','processing','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('1002','1002','ann@example.com','processing','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('1003','1003','ann@example.com','processing','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('1004','1004','ann@example.com','delivered','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('1005','1005','ann@example.com','delivered','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('1006','1006','ann@example.com','processing','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('1007','1007','ann@example.com','processing','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('1010','1010','ann@example.com','delivered','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[{"sku":"MUG","quantity":1,"exchange_for":null,"status":"requested"}]',4000,0,0,-1000,4000,'','','2027-01-04 17:30:21.414065','{"returns":[],"balance":0,"paid":null}',FALSE),
('1011','1011','ann@example.com','delivered','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[{"sku":"MUG","quantity":1,"exchange_for":null,"status":"requested"},{"sku":"CAP-R","quantity":1,"exchange_for":"CAP-B","status":"requested"}]',4000,0,0,-500,4000,'','','2027-01-04 17:30:21.414065','{"returns":[],"balance":0,"paid":null}',FALSE),
('1012','1012','ann@example.com','delivered','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[{"sku":"CAP-R","quantity":1,"exchange_for":null,"status":"requested"}]',3600,400,0,-1800,3600,'','','2027-01-04 17:30:21.414065','{"returns":[],"balance":0,"paid":null}',FALSE),
('1013','1013','ann@example.com','delivered','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[{"sku":"MUG","quantity":1,"exchange_for":null,"status":"approved"},{"sku":"CAP-R","quantity":1,"exchange_for":null,"status":"requested"}]',4000,0,0,-3000,4000,'','','2027-01-04 17:30:21.414065','{"returns":[],"balance":0,"paid":null}',FALSE),
('1014','1014','ann@example.com','delivered','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[{"sku":"MUG","quantity":1,"exchange_for":null,"status":"completed"},{"sku":"CAP-R","quantity":1,"exchange_for":null,"status":"declined"}]',4000,0,1000,0,4000,'','','2027-01-04 17:30:21.414065','{"returns":[],"balance":0,"refunded":0,"paid":null}',FALSE),
('1020','1020','ann@example.com','cancelled','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,-4000,4000,'','','2027-01-04 17:30:21.414065','{"status":"processing","balance":0,"paid":null}',FALSE),
('1021','1021','ann@example.com','processing','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":3,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',5000,0,0,1000,4000,'','','2027-01-04 17:30:21.414065','{"items":[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}],"total":4000,"balance":0,"paid":null}',FALSE),
('1022','1022','ann@example.com','cancelled','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,4000,0,4000,'','','2027-01-04 17:30:21.414065','{"refunded":0,"balance":0,"status":"processing","paid":null}',FALSE),
('1023','1023','ann@example.com','cancelled','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":1,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',3000,0,0,-4000,4000,'','','2027-01-04 17:30:21.414065','{"status":"processing","balance":0,"items":[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}],"total":4000,"paid":null}',FALSE),
('1024','1024','ann@example.com','cancelled','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":1,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',3000,0,1000,-3000,4000,'','','2027-01-04 17:30:21.414065','{"status":"processing","balance":0,"refunded":0,"items":[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}],"total":4000,"paid":null}',FALSE),
('1030','1030','ann@example.com','processing','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',3600,400,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('1031','1031','ann@example.com','processing','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('1040','1040',NULL,'cancelled','local','USD',NULL,NULL,NULL,'',NULL,NULL,'[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,-4000,4000,'','','2027-01-04 17:30:21.414065','{"status":"processing","balance":0,"paid":null}',FALSE),
('1041','1041',NULL,'delivered','local','USD',NULL,NULL,NULL,'',NULL,NULL,'[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[{"sku":"MUG","quantity":1,"exchange_for":null,"status":"requested"}]',4000,0,0,-1000,4000,'','','2027-01-04 17:30:21.414065','{"returns":[],"balance":0,"paid":null}',FALSE),
('1050','1050','lee@example.com','processing','local','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2001','2001','ann@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2002','2002','ann@example.com','delivered','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2010','2010','ann@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2011','2011','ann@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:52.386168',NULL,FALSE),
('2012','2012','ann@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2013','2013','ann@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2014','2014','ann@example.com','delivered','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2015','2015','ann@example.com','delivered','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2016','2016','ann@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":1,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',3000,0,1000,0,4000,'','','2027-01-04 17:30:49.661004',NULL,FALSE),
('2017','2017','ann@example.com','delivered','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,1000,0,NULL,'','','2027-01-04 17:30:49.661004',NULL,FALSE),
('2018','2018','zoe@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:52.386168',NULL,FALSE),
('2020','2020','ann@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2021','2021','ann@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:52.386168',NULL,FALSE),
('2022','2022','ann@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2023','2023','ann@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:52.386168',NULL,FALSE),
('2024','2024','ann@example.com','delivered','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:52.386168',NULL,FALSE),
('2025','2025','ann@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":1,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',3000,0,1000,0,4000,'','','2027-01-04 17:30:49.661004',NULL,FALSE),
('2026','2026','ann@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2027','2027','ann@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2028','2028','ann@example.com','delivered','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2029','2029','ann@example.com','delivered','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[{"sku":"MUG","quantity":1,"exchange_for":null,"status":"completed"}]',4000,0,1000,0,NULL,'','','2027-01-04 17:30:49.661004',NULL,FALSE),
('2030','2030','bob@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2031','2031','cy@example.com','processing','export','USD',NULL,NULL,NULL,'',NULL,'{"line1":"1 Main St","line2":"","city":"Austin","region":"TX","postcode":"78701","country":"US"}','[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE),
('2040','2040',NULL,'processing','export','USD',NULL,NULL,NULL,'',NULL,NULL,'[{"sku":"MUG","quantity":2,"price":1000,"name":"Mug"},{"sku":"CAP-R","quantity":1,"price":2000,"name":"Cap (red)"}]','[]','[]',4000,0,0,0,NULL,'','','2027-01-04 17:30:21.414065',NULL,FALSE);

INSERT INTO outbox ("id","platform","lane","reply","worker","attempts","due_at","at") VALUES
(184,'terminal','terminal:dee','{"to":"user","address":"terminal:dee","text":"sam (staff): We will send a dry one.","cards":[],"buttons":[],"choices":[],"thread":"","asker":"","ticket":"","route":{},"then":[{"to":"staff","address":"terminal:staff","text":"Sent to dee.","cards":[],"buttons":[{"id":"form:faq:1:121","label":"Save as FAQ","primary":false},{"id":"close:1","label":"Close","primary":false}],"choices":[],"thread":"","asker":"","ticket":"1","route":{},"then":[],"otherwise":[]}],"otherwise":[{"to":"staff","address":"terminal:staff","text":"Not delivered: I couldn''t get sam''s reply to dee, whose direct messages may be closed. I''ve kept it, and they will see it at their next command at the latest.","cards":[],"buttons":[{"id":"form:faq:1:121","label":"Save as FAQ","primary":false},{"id":"close:1","label":"Close","primary":false}],"choices":[],"thread":"","asker":"","ticket":"1","route":{},"then":[],"otherwise":[]}]}','',1,'2027-01-04 17:31:06.881907','2027-01-04 17:31:06.358709'),
(185,'terminal','terminal:late','{"to":"user","address":"terminal:late","text":"Cancel order 1050?\nItems: 2 × Mug, 1 × Cap (red)\nRefund: $40.00","cards":[],"buttons":[{"id":"confirm:cfa75a18f9e0ef94","label":"Confirm","primary":true},{"id":"drop:cfa75a18f9e0ef94","label":"Never mind","primary":false}],"choices":[],"thread":"","asker":"","ticket":"","route":{},"then":[],"otherwise":[]}','',1,'2027-01-04 17:31:07.074625','2027-01-04 17:31:06.560294');

INSERT INTO products ("handle","name","description","url","tags","published","origin","store_id","revision") VALUES
('cap','Cap','','','[]',TRUE,'shop file','',10),
('lamp','Lamp','','','[]',TRUE,'shop file','',1),
('mug','Mug','','','[]',TRUE,'shop file','',10);

INSERT INTO proposals ("id","account","email","channel","tool","order_key","arguments","effect","state","details","at","expires_at") VALUES
('deabc86448a1c95a','terminal:1010','ann@example.com','','return_items','1010','{"items":["MUG"],"reason":""}','return items from order 1010
Send back: 1 × Mug
Refund: $10.00','with_staff','{"for_staff":"","recorded":{"lines":[0,1],"amount":-1000,"stock":{}}}','2027-01-04 17:30:41.908547','2027-01-04 18:00:41.254974'),
('b1621b8659b40206','terminal:1011','ann@example.com','','return_items','1011','{"items":["MUG"],"reason":""}','return items from order 1011
Send back: 1 × Mug
Refund: $10.00','with_staff','{"for_staff":"","recorded":{"lines":[0,1],"amount":-1000,"stock":{}}}','2027-01-04 17:30:41.976348','2027-01-04 18:00:41.935464'),
('0ddd47fd4d66ffd7','terminal:1011','ann@example.com','','exchange_items','1011','{"items":["CAP-R"],"new_items":["CAP-B"]}','exchange items from order 1011
Send back: 1 × Cap (red)
Get instead: 1 × Cap (blue)
To pay: $5.00','with_staff','{"for_staff":"","recorded":{"lines":[1,2],"amount":500,"stock":{"CAP-B":-1}}}','2027-01-04 17:30:42.043223','2027-01-04 18:00:41.995649'),
('06b60e2662d882fb','terminal:1012','ann@example.com','','return_items','1012','{"items":["CAP-R"],"reason":""}','return items from order 1012
Send back: 1 × Cap (red)
Refund: $18.00 (estimate)','with_staff','{"for_staff":"","recorded":{"lines":[0,1],"amount":-1800,"stock":{}}}','2027-01-04 17:30:42.122125','2027-01-04 18:00:42.063273'),
('a5041d7d1e7556e7','terminal:1013','ann@example.com','','return_items','1013','{"items":["MUG"],"reason":""}','return items from order 1013
Send back: 1 × Mug
Refund: $10.00','done','{"for_staff":"","recorded":{"lines":[0,1],"amount":-1000,"stock":{}}}','2027-01-04 17:30:42.281844','2027-01-04 18:00:42.142907'),
('73e0f76bf4141bc3','terminal:1013','ann@example.com','','return_items','1013','{"items":["CAP-R"],"reason":""}','return items from order 1013
Send back: 1 × Cap (red)
Refund: $20.00','with_staff','{"for_staff":"","recorded":{"lines":[1,2],"amount":-2000,"stock":{}}}','2027-01-04 17:30:42.438164','2027-01-04 18:00:42.338657'),
('aed7e48a2a84d675','terminal:1014','ann@example.com','','return_items','1014','{"items":["MUG"],"reason":""}','return items from order 1014
Send back: 1 × Mug
Refund: $10.00','done','{"for_staff":"","recorded":{"lines":[0,1],"amount":-1000,"stock":{}},"handled":true}','2027-01-04 17:30:42.704823','2027-01-04 18:00:42.481686'),
('ee1effc1ff722710','terminal:1014','ann@example.com','','return_items','1014','{"items":["CAP-R"],"reason":""}','return items from order 1014
Send back: 1 × Cap (red)
Refund: $20.00','declined','{"for_staff":"","recorded":{"lines":[1,2],"amount":-2000,"stock":{}}}','2027-01-04 17:30:42.952381','2027-01-04 18:00:42.795358'),
('93e2a807a8f4c219','terminal:1020','ann@example.com','','cancel_order','1020','{"reason":""}','cancel order 1020
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','done','{"for_staff":""}','2027-01-04 17:30:43.025149','2027-01-04 18:00:42.975247'),
('713b0922ca9fb8fe','terminal:1021','ann@example.com','','change_items','1021','{"remove":[],"add":["MUG"]}','change the items of order 1021
Add: 1 × Mug
New total: $50.00
To pay: $10.00','done','{"for_staff":""}','2027-01-04 17:30:43.146804','2027-01-04 18:00:43.073847'),
('1948bf0e7d05fc6c','terminal:1022','ann@example.com','','cancel_order','1022','{"reason":""}','cancel order 1022
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','done','{"for_staff":"","handled":true}','2027-01-04 17:30:43.287030','2027-01-04 18:00:43.171382'),
('548382cb512d54b5','terminal:1023','ann@example.com','','change_items','1023','{"remove":["MUG"],"add":[]}','change the items of order 1023
Remove: 1 × Mug
New total: $30.00
Refund: $10.00','done','{"for_staff":""}','2027-01-04 17:30:43.373509','2027-01-04 18:00:43.318574'),
('bf77c60e947e6831','terminal:1023','ann@example.com','','cancel_order','1023','{"reason":""}','cancel order 1023
Items: 1 × Mug, 1 × Cap (red)
Refund: $40.00','done','{"for_staff":""}','2027-01-04 17:30:43.435582','2027-01-04 18:00:43.395334'),
('19b726eafee75161','terminal:1024','ann@example.com','','change_items','1024','{"remove":["MUG"],"add":[]}','change the items of order 1024
Remove: 1 × Mug
New total: $30.00
Refund: $10.00','done','{"for_staff":"","handled":true}','2027-01-04 17:30:43.579878','2027-01-04 18:00:43.484952'),
('e33035d51510a8c7','terminal:1024','ann@example.com','','cancel_order','1024','{"reason":""}','cancel order 1024
Items: 1 × Mug, 1 × Cap (red)
Refund: $30.00','done','{"for_staff":""}','2027-01-04 17:30:43.704882','2027-01-04 18:00:43.632054'),
('b508b177c74b9f2d','terminal:1030','ann@example.com','','change_items','1030','{"remove":["MUG"],"add":[]}','change the items of order 1030
Remove: 1 × Mug
New total: $27.00 (estimate)
Refund: $9.00 (estimate)','with_staff','{"for_staff":"it has a discount","by_hand":false}','2027-01-04 17:30:43.766857','2027-01-04 18:00:43.732492'),
('9309924d0d5f27f7','terminal:1031','ann@example.com','','change_address','1031','{"address":{"line1":"7 King St","line2":"","city":"Toronto","region":"ON","postcode":"M5H 1A1","country":"CA"}}','change the address of order 1031
From: 1 Main St, Austin, TX 78701, US
To: 7 King St, Toronto, ON M5H 1A1, CA','with_staff','{"for_staff":"it would go to another country","by_hand":false}','2027-01-04 17:30:43.819167','2027-01-04 18:00:43.783771'),
('e7880f5454215b86','forgotten:c40a9405','(forgotten)','','cancel_order','1040','{}','cancel order 1040','done','{"for_staff":""}','2027-01-04 17:30:43.891682','2027-01-04 18:00:43.839109'),
('64a72e233134e2ed','forgotten:6c4913b1','(forgotten)','','return_items','1041','{"items":["MUG"]}','return items from order 1041','with_staff','{"for_staff":"","recorded":{"lines":[0,1],"amount":-1000,"stock":{}}}','2027-01-04 17:30:43.981538','2027-01-04 18:00:43.928097'),
('98e16cb96b500754','forgotten:8365d6d7','(forgotten)','','cancel_order','2040','{}','cancel order 2040','with_staff','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.066427','2027-01-04 18:00:44.003989'),
('df786e19d4ba7b52','terminal:2010','ann@example.com','','cancel_order','2010','{"reason":""}','cancel order 2010
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','with_staff','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.123140','2027-01-04 18:00:44.088628'),
('614afbb5e9de5824','terminal:2011','ann@example.com','','change_items','2011','{"remove":["MUG"],"add":[]}','change the items of order 2011
Remove: 1 × Mug
New total: $30.00 (estimate)
Refund: $10.00 (estimate)','with_staff','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.183755','2027-01-04 18:00:44.138992'),
('e6717be1ece207db','terminal:2012','ann@example.com','','change_items','2012','{"remove":[],"add":["MUG"]}','change the items of order 2012
Add: 1 × Mug
New total: $50.00 (estimate)
To pay: $10.00 (estimate)','with_staff','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.243134','2027-01-04 18:00:44.202960'),
('9e2ce003bf9a3b95','terminal:2013','ann@example.com','','change_address','2013','{"address":{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}}','change the address of order 2013
From: 1 Main St, Austin, TX 78701, US
To: 9 Elm Road, Dallas, TX 75201, US','with_staff','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.304671','2027-01-04 18:00:44.257993'),
('555b461f242f6a9a','terminal:2014','ann@example.com','','return_items','2014','{"items":["MUG"],"reason":""}','return items from order 2014
Send back: 1 × Mug
Refund: $10.00 (estimate)','with_staff','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.355200','2027-01-04 18:00:44.314426'),
('70f52aa9d0bd2d02','terminal:2015','ann@example.com','','exchange_items','2015','{"items":["CAP-R"],"new_items":["CAP-B"]}','exchange items from order 2015
Send back: 1 × Cap (red)
Get instead: 1 × Cap (blue)
To pay: $5.00 (estimate)','with_staff','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.416834','2027-01-04 18:00:44.371388'),
('3b2d474700dac4c0','terminal:2016','ann@example.com','','change_items','2016','{"remove":["MUG"],"add":[]}','change the items of order 2016
Remove: 1 × Mug
New total: $30.00 (estimate)
Refund: $10.00 (estimate)','with_staff','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.462755','2027-01-04 18:00:44.432556'),
('d18e1101756c2729','terminal:2017','ann@example.com','','return_items','2017','{"items":["MUG"],"reason":""}','return items from order 2017
Send back: 1 × Mug
Refund: $10.00 (estimate)','with_staff','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.536576','2027-01-04 18:00:44.479444'),
('add382ab4794683c','terminal:2018','ann@example.com','','cancel_order','2018','{"reason":""}','cancel order 2018
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','with_staff','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.588845','2027-01-04 18:00:44.551783'),
('aaa9689ba67c3422','terminal:2020','ann@example.com','','cancel_order','2020','{"reason":""}','cancel order 2020
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','done','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.661289','2027-01-04 18:00:44.606708'),
('aac437bdc750560c','terminal:2021','ann@example.com','','change_items','2021','{"remove":["MUG"],"add":[]}','change the items of order 2021
Remove: 1 × Mug
New total: $30.00 (estimate)
Refund: $10.00 (estimate)','done','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.795800','2027-01-04 18:00:44.688416'),
('9afba0c24d0879d1','terminal:2022','ann@example.com','','change_items','2022','{"remove":["CAP-R"],"add":["CAP-B"]}','change the items of order 2022
Remove: 1 × Cap (red)
Add: 1 × Cap (blue)
New total: $45.00 (estimate)
To pay: $5.00 (estimate)','done','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.883409','2027-01-04 18:00:44.809448'),
('b207bde11ccca77e','terminal:2023','ann@example.com','','change_address','2023','{"address":{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}}','change the address of order 2023
From: 1 Main St, Austin, TX 78701, US
To: 9 Elm Road, Dallas, TX 75201, US','done','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:44.944539','2027-01-04 18:00:44.898404'),
('c8949bb06664e18e','terminal:2024','ann@example.com','','return_items','2024','{"items":["MUG"],"reason":""}','return items from order 2024
Send back: 1 × Mug
Refund: $10.00 (estimate)','done','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:45.002651','2027-01-04 18:00:44.956753'),
('7006fb6e24cb4163','terminal:2025','ann@example.com','','change_items','2025','{"remove":["MUG"],"add":[]}','change the items of order 2025
Remove: 1 × Mug
New total: $30.00 (estimate)
Refund: $10.00 (estimate)','done','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:45.053255','2027-01-04 18:00:45.017393'),
('ce9207e6d2c28b0a','terminal:2028','ann@example.com','','exchange_items','2028','{"items":["CAP-R"],"new_items":["CAP-B"]}','exchange items from order 2028
Send back: 1 × Cap (red)
Get instead: 1 × Cap (blue)
To pay: $5.00 (estimate)','done','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:45.114977','2027-01-04 18:00:45.062323'),
('3a0b00719eb7452a','terminal:2029','ann@example.com','','return_items','2029','{"items":["MUG"],"reason":""}','return items from order 2029
Send back: 1 × Mug
Refund: $10.00 (estimate)','done','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:45.181584','2027-01-04 18:00:45.125606'),
('fb359fa2271188c4','terminal:2026','ann@example.com','','change_items','2026','{"remove":["MUG"],"add":[]}','change the items of order 2026
Remove: 1 × Mug
New total: $30.00 (estimate)
Refund: $10.00 (estimate)','with_staff','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:45.232394','2027-01-04 18:00:45.195031'),
('86c2a1a7c54a271a','terminal:2026','ann@example.com','','cancel_order','2026','{"reason":""}','cancel order 2026
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','with_staff','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:45.274907','2027-01-04 18:00:45.245017'),
('ef9cb7ed85fb8bcf','terminal:2027','ann@example.com','','change_items','2027','{"remove":["MUG"],"add":[]}','change the items of order 2027
Remove: 1 × Mug
New total: $30.00 (estimate)
Refund: $10.00 (estimate)','done','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:45.390504','2027-01-04 18:00:45.300387'),
('fdd6929ff597aff5','terminal:2027','ann@example.com','','cancel_order','2027','{"reason":""}','cancel order 2027
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','with_staff','{"for_staff":"I can''t change it in the shop''s own system","by_hand":true}','2027-01-04 17:30:45.441159','2027-01-04 18:00:45.407506'),
('f03778998b9e4499','terminal:bob','bob@example.com','','change_default_address','','{"address":{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}}','change your default address
To: 9 Elm Road, Dallas, TX 75201, US
Orders already placed keep their own address.','with_staff','{"for_staff":"the shop''s own system holds it","by_hand":true}','2027-01-04 17:30:45.510405','2027-01-04 18:00:45.456410'),
('78d71391e0c77c2a','terminal:cy','cy@example.com','','change_default_address','','{"address":{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}}','change your default address
To: 9 Elm Road, Dallas, TX 75201, US
Orders already placed keep their own address.','done','{"for_staff":"the shop''s own system holds it","by_hand":true}','2027-01-04 17:30:45.620306','2027-01-04 18:00:45.534029'),
('c21fc82915dcc7a8','terminal:1001','ann@example.com','','cancel_order','1001','{"reason":""}','cancel order 1001
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','waiting','{"for_staff":""}','2027-01-04 17:30:56.076961','2027-01-04 18:00:56.076961'),
('717ca4ced22d4b2b','terminal:1002','ann@example.com','','change_address','1002','{"address":{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}}','change the address of order 1002
From: 1 Main St, Austin, TX 78701, US
To: 9 Elm Road, Dallas, TX 75201, US','waiting','{"for_staff":""}','2027-01-04 17:30:56.111180','2027-01-04 18:00:56.111180'),
('e7b5a27df0e6360d','terminal:1003','ann@example.com','','change_items','1003','{"remove":["CAP-R"],"add":["CAP-B"]}','change the items of order 1003
Remove: 1 × Cap (red)
Add: 1 × Cap (blue)
New total: $45.00
To pay: $5.00','waiting','{"for_staff":""}','2027-01-04 17:30:56.140641','2027-01-04 18:00:56.140641'),
('91b19c4f68460479','terminal:1004','ann@example.com','','return_items','1004','{"items":["MUG"],"reason":""}','return items from order 1004
Send back: 1 × Mug
Refund: $10.00','waiting','{"for_staff":""}','2027-01-04 17:30:56.164269','2027-01-04 18:00:56.164269'),
('efebf39c34b649da','terminal:1005','ann@example.com','','exchange_items','1005','{"items":["CAP-R"],"new_items":["CAP-B"]}','exchange items from order 1005
Send back: 1 × Cap (red)
Get instead: 1 × Cap (blue)
To pay: $5.00','waiting','{"for_staff":""}','2027-01-04 17:30:56.180199','2027-01-04 18:00:56.180199'),
('959f1826a87e9bb1','terminal:2001','ann@example.com','','cancel_order','2001','{"reason":""}','cancel order 2001
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','waiting','{"for_staff":"I can''t change it in the shop''s own system"}','2027-01-04 17:30:56.202826','2027-01-04 18:00:56.202826'),
('4a87ab3014456bad','terminal:2002','ann@example.com','','return_items','2002','{"items":["MUG"],"reason":""}','return items from order 2002
Send back: 1 × Mug
Refund: $10.00 (estimate)','waiting','{"for_staff":"I can''t change it in the shop''s own system"}','2027-01-04 17:30:56.241101','2027-01-04 18:00:56.241101'),
('c699c7875b4fafdf','terminal:lee','lee@example.com','','change_default_address','','{"address":{"line1":"9 Elm Road","line2":"","city":"Dallas","region":"TX","postcode":"75201","country":"US"}}','change your default address
To: 9 Elm Road, Dallas, TX 75201, US
Orders already placed keep their own address.','waiting','{"for_staff":""}','2027-01-04 17:30:56.290782','2027-01-04 18:00:56.290782'),
('e7ebd9467186adfc','terminal:watch','ann@example.com','','watch_stock','','{"sku":"LAMP"}','send you a message when Lamp is back in stock','waiting','{"for_staff":""}','2027-01-04 17:30:56.323832','2027-01-04 18:00:56.323832'),
('cfa75a18f9e0ef94','terminal:late','lee@example.com','','cancel_order','1050','{"reason":""}','cancel order 1050
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','waiting','{"for_staff":""}','2027-01-04 17:31:06.399322','2027-01-04 18:01:06.399322');

INSERT INTO tickets ("id","channel","account","email","name","thread","claimed_by","waits_on","waiting_since","due_at","warned","opened_at","closed_at","closed_by","rating") VALUES
(1,'terminal:staff','terminal:dee','dee@example.com','dee','terminal:1','terminal:sam','customer','2027-01-04 17:31:06.334964','2027-01-06 17:31:06.334964',FALSE,'2027-01-04 17:30:53.292870',NULL,'',NULL),
(2,'terminal:staff','terminal:eve','','eve','terminal:2','terminal:sam','staff','2027-01-04 17:30:53.336294','2027-01-04 18:00:53.336294',FALSE,'2027-01-04 17:30:53.336294',NULL,'',NULL),
(3,'terminal:staff','terminal:fay','fay@example.com','fay','terminal:3','','staff','2027-01-04 17:30:53.428543','2027-01-04 18:00:53.428543',FALSE,'2027-01-04 17:30:53.428543',NULL,'',NULL);

INSERT INTO turns ("id","event","account","platform","at","incoming","worker","acted","conversation","said","answer","facts","topic","outcome","unanswered","model_calls","tokens","milliseconds") VALUES
(109,'terminal:cd778ee2c1d24253b8f48b37cb510271','terminal:1001','terminal','2027-01-04 17:30:56.068602',NULL,NULL,FALSE,'terminal:1001','cancel order 1001','Cancel order 1001?
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','','cancel_order','answered','',0,0,31),
(118,'terminal:0fc998a0b0404170b8a82b25c40115dc','terminal:1006','terminal','2027-01-04 17:30:56.337714',NULL,NULL,FALSE,'terminal:1006','change the address of order 1006','Where should order 1006 go? Use the form, or type it with commas: street, city, state if any, postcode.','','change_address','asked','',0,0,8),
(119,'terminal:2e086c3a1ae14b6496137dd21177753a','terminal:1007','terminal','2027-01-04 17:30:56.348640',NULL,NULL,FALSE,'terminal:1007','remove something from order 1007','Which item shall I remove?','','change_items','asked','',0,0,9),
(103,'terminal:6001ecfdeb374c3db453ca7b518c82a3','terminal:dee','terminal','2027-01-04 17:30:53.276829',NULL,NULL,TRUE,'terminal:dee','/human my parcel is wet','The staff have your message, as ticket 1, and will answer you privately. What you write to me meanwhile reaches them too.','','ask_human','answered','',0,0,34),
(121,'draft:terminal:c567fec6b11649799de376f059beeada','terminal:dee','','2027-01-04 17:31:06.334964',NULL,NULL,FALSE,'terminal:dee','(staff wrote to me)','We will send a dry one.','','','staff','',0,0,0),
(104,'terminal:9012546aa6f64d989b826f5640467b17','terminal:eve','terminal','2027-01-04 17:30:53.331817',NULL,NULL,TRUE,'terminal:eve','/human about an invoice','The staff have your message, as ticket 2, and will answer you privately. What you write to me meanwhile reaches them too.','','ask_human','answered','',0,0,9),
(107,'draft:terminal:50fcd768227c486c87b0cb7744d5905e','terminal:eve','','2027-01-04 17:30:53.394694',NULL,NULL,FALSE,'','(staff wrote to me)','FYI the invoice is on its way','','','staff','',0,0,0),
(108,'terminal:9e4f37e4ec5c48358e8e504f00c1d9a2','terminal:fay','terminal','2027-01-04 17:30:53.411556',NULL,NULL,TRUE,'terminal:fay','/human about a gift','The staff have your message, as ticket 3, and will answer you privately. What you write to me meanwhile reaches them too.','','ask_human','answered','',0,0,31),
(122,'terminal:6d6bdda3a5c44991af9eb2872e53c10e','terminal:late','terminal','2027-01-04 17:31:06.395000',NULL,NULL,FALSE,'terminal:late','cancel order 1050','Cancel order 1050?
Items: 2 × Mug, 1 × Cap (red)
Refund: $40.00','','cancel_order','answered','',0,0,173);

INSERT INTO variants ("sku","handle","position","price","currency","options","stock","loaded_stock","backorder","store_id") VALUES
('CAP-R','cap',0,2000,'USD','{"colour":"red"}',55,50,FALSE,''),
('CAP-B','cap',1,2500,'USD','{"colour":"blue"}',49,50,FALSE,''),
('LAMP','lamp',0,10000,'USD','{}',0,0,FALSE,''),
('MUG','mug',0,1000,'USD','{}',59,50,FALSE,'');
