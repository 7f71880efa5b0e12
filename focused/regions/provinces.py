"""China's provinces, and the cities and prefectures directly under them."""

# A province's line has its name, the prefixes of its ICP licences, and its names in Latin letters.
# Its cities follow, indented, each as a short name and its pinyin. A star marks a name that is also
# a common word, a person or another place, so that in a page it counts only before 市, 州, 盟 or 地区.
TABLE = """
北京 京 Beijing Peking
天津 津 Tianjin
上海 沪 Shanghai
重庆 渝 Chongqing
河北 冀 Hebei
  石家庄Shijiazhuang 唐山Tangshan 秦皇岛Qinhuangdao 邯郸Handan 邢台Xingtai 保定Baoding
  张家口Zhangjiakou 承德Chengde 沧州Cangzhou 廊坊Langfang 衡水Hengshui
山西 晋 Shanxi
  太原Taiyuan *大同Datong 阳泉Yangquan *长治Changzhi 晋城Jincheng 朔州Shuozhou 晋中Jinzhong
  运城Yuncheng 忻州Xinzhou 临汾Linfen 吕梁Lvliang
内蒙古 蒙 InnerMongolia NeiMongol Neimenggu
  呼和浩特Hohhot 包头Baotou 乌海Wuhai 赤峰Chifeng 通辽Tongliao 鄂尔多斯Ordos 呼伦贝尔Hulunbuir
  巴彦淖尔Bayannur 乌兰察布Ulanqab *兴安Hinggan 锡林郭勒Xilingol 阿拉善Alxa
辽宁 辽 Liaoning
  沈阳Shenyang 大连Dalian 鞍山Anshan 抚顺Fushun 本溪Benxi 丹东Dandong 锦州Jinzhou 营口Yingkou
  阜新Fuxin 辽阳Liaoyang 盘锦Panjin 铁岭Tieling *朝阳Chaoyang 葫芦岛Huludao
吉林 吉 Jilin
  长春Changchun *吉林Jilin *四平Siping 辽源Liaoyuan 通化Tonghua *白山Baishan 松原Songyuan
  白城Baicheng 延边Yanbian
黑龙江 黑 Heilongjiang
  哈尔滨Harbin 齐齐哈尔Qiqihar 鸡西Jixi 鹤岗Hegang 双鸭山Shuangyashan *大庆Daqing 伊春Yichun
  佳木斯Jiamusi 七台河Qitaihe 牡丹江Mudanjiang *黑河Heihe 绥化Suihua 大兴安岭Daxinganling
江苏 苏 Jiangsu
  南京Nanjing 无锡Wuxi 徐州Xuzhou 常州Changzhou 苏州Suzhou 南通Nantong 连云港Lianyungang
  淮安Huaian 盐城Yancheng 扬州Yangzhou 镇江Zhenjiang 泰州Taizhou 宿迁Suqian
浙江 浙 Zhejiang
  杭州Hangzhou 宁波Ningbo 温州Wenzhou 嘉兴Jiaxing 湖州Huzhou 绍兴Shaoxing 金华Jinhua 衢州Quzhou
  舟山Zhoushan 台州Taizhou 丽水Lishui
安徽 皖 Anhui
  合肥Hefei 芜湖Wuhu 蚌埠Bengbu 淮南Huainan 马鞍山Maanshan 淮北Huaibei 铜陵Tongling 安庆Anqing
  黄山Huangshan 滁州Chuzhou 阜阳Fuyang 宿州Suzhou 六安Luan 亳州Bozhou 池州Chizhou 宣城Xuancheng
福建 闽 Fujian
  福州Fuzhou 厦门Xiamen 莆田Putian *三明Sanming 泉州Quanzhou 漳州Zhangzhou 南平Nanping
  龙岩Longyan 宁德Ningde
江西 赣 Jiangxi
  南昌Nanchang 景德镇Jingdezhen 萍乡Pingxiang 九江Jiujiang 新余Xinyu 鹰潭Yingtan 赣州Ganzhou
  吉安Jian 宜春Yichun 抚州Fuzhou 上饶Shangrao
山东 鲁 Shandong
  济南Jinan 青岛Qingdao 淄博Zibo 枣庄Zaozhuang 东营Dongying 烟台Yantai 潍坊Weifang 济宁Jining
  泰安Taian 威海Weihai *日照Rizhao 临沂Linyi *德州Dezhou 聊城Liaocheng 滨州Binzhou 菏泽Heze
河南 豫 Henan
  郑州Zhengzhou *开封Kaifeng 洛阳Luoyang 平顶山Pingdingshan 安阳Anyang 鹤壁Hebi 新乡Xinxiang
  焦作Jiaozuo 濮阳Puyang 许昌Xuchang 漯河Luohe 三门峡Sanmenxia 南阳Nanyang 商丘Shangqiu
  信阳Xinyang 周口Zhoukou 驻马店Zhumadian 济源Jiyuan
湖北 鄂 Hubei
  武汉Wuhan *黄石Huangshi 十堰Shiyan 宜昌Yichang 襄阳Xiangyang 鄂州Ezhou 荆门Jingmen 孝感Xiaogan
  荆州Jingzhou 黄冈Huanggang 咸宁Xianning 随州Suizhou 恩施Enshi *仙桃Xiantao 潜江Qianjiang
  *天门Tianmen 神农架Shennongjia
湖南 湘 Hunan
  长沙Changsha 株洲Zhuzhou 湘潭Xiangtan 衡阳Hengyang 邵阳Shaoyang 岳阳Yueyang 常德Changde
  张家界Zhangjiajie 益阳Yiyang 郴州Chenzhou 永州Yongzhou 怀化Huaihua 娄底Loudi 湘西Xiangxi
广东 粤 Guangdong
  广州Guangzhou 韶关Shaoguan 深圳Shenzhen 珠海Zhuhai 汕头Shantou 佛山Foshan 江门Jiangmen
  湛江Zhanjiang 茂名Maoming 肇庆Zhaoqing 惠州Huizhou 梅州Meizhou 汕尾Shanwei 河源Heyuan
  阳江Yangjiang 清远Qingyuan 东莞Dongguan *中山Zhongshan 潮州Chaozhou 揭阳Jieyang 云浮Yunfu
广西 桂 Guangxi
  南宁Nanning 柳州Liuzhou 桂林Guilin 梧州Wuzhou *北海Beihai 防城港Fangchenggang 钦州Qinzhou
  贵港Guigang *玉林Yulin 百色Baise 贺州Hezhou 河池Hechi *来宾Laibin 崇左Chongzuo
海南 琼 Hainan
  海口Haikou 三亚Sanya 三沙Sansha 儋州Danzhou
四川 川蜀 Sichuan
  成都Chengdu 自贡Zigong 攀枝花Panzhihua 泸州Luzhou 德阳Deyang 绵阳Mianyang 广元Guangyuan
  遂宁Suining 内江Neijiang 乐山Leshan 南充Nanchong 眉山Meishan 宜宾Yibin 广安Guangan 达州Dazhou
  雅安Yaan *巴中Bazhong 资阳Ziyang 阿坝Aba 甘孜Garze 凉山Liangshan
贵州 黔贵 Guizhou
  贵阳Guiyang 六盘水Liupanshui 遵义Zunyi 安顺Anshun 毕节Bijie 铜仁Tongren 黔西南Qianxinan
  黔东南Qiandongnan 黔南Qiannan
云南 滇云 Yunnan
  昆明Kunming 曲靖Qujing 玉溪Yuxi 保山Baoshan 昭通Zhaotong 丽江Lijiang *普洱Puer 临沧Lincang
  楚雄Chuxiong *红河Honghe *文山Wenshan 西双版纳Xishuangbanna *大理Dali 德宏Dehong *怒江Nujiang
  迪庆Diqing
西藏 藏 Tibet Xizang
  拉萨Lhasa 日喀则Shigatse 昌都Qamdo 林芝Nyingchi *山南Shannan 那曲Nagqu *阿里Ngari
陕西 陕秦 Shaanxi
  西安Xian 铜川Tongchuan 宝鸡Baoji 咸阳Xianyang 渭南Weinan 延安Yanan 汉中Hanzhong 榆林Yulin
  *安康Ankang 商洛Shangluo
甘肃 陇甘 Gansu
  兰州Lanzhou 嘉峪关Jiayuguan 金昌Jinchang *白银Baiyin 天水Tianshui 武威Wuwei 张掖Zhangye
  平凉Pingliang 酒泉Jiuquan 庆阳Qingyang 定西Dingxi 陇南Longnan 临夏Linxia 甘南Gannan
青海 青 Qinghai
  西宁Xining *海东Haidong *海北Haibei 黄南Huangnan *海南Hainan 果洛Golog *玉树Yushu *海西Haixi
宁夏 宁 Ningxia
  银川Yinchuan 石嘴山Shizuishan 吴忠Wuzhong 固原Guyuan *中卫Zhongwei
新疆 新 Xinjiang
  乌鲁木齐Urumqi 克拉玛依Karamay 吐鲁番Turpan 哈密Hami 昌吉Changji 博尔塔拉Bortala
  巴音郭楞Bayingolin 阿克苏Aksu 克孜勒苏Kizilsu 喀什Kashgar *和田Hotan 伊犁Ili 塔城Tacheng
  阿勒泰Altay 石河子Shihezi
香港 - HongKong HK
澳门 - Macau Macao MO
台湾 - Taiwan TW
  台北Taipei *新北NewTaipei *桃园Taoyuan 台中Taichung 台南Tainan 高雄Kaohsiung 基隆Keelung
  新竹Hsinchu 嘉义Chiayi
"""
