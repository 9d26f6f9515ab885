create table orders (id varchar(40) primary key);
create table copies (id varchar(10) not null);
