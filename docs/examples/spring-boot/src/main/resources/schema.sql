create table if not exists consumption (meter varchar(255) not null, measured_at bigint not null, kwh double precision);
create table if not exists orders (id varchar(36) primary key, meter varchar(255) not null);
